package helmchart

import (
	"bytes"
	"path"
	"regexp"
	"slices"

	"github.com/kubequantity/kubequantity/internal/sourcemap"
)

// amountFreeKinds are common in charts, and have no field that is a quantity. Helm cannot install a CRD
// that a template renders together with an object of its kind, so such a CRD describes no field either.
var amountFreeKinds = []string{
	"Secret", "Service", "ServiceAccount", "Endpoints", "Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding", "Ingress", "IngressClass",
	"NetworkPolicy", "PodDisruptionBudget", "PodSecurityPolicy", "APIService", "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration",
	"ServiceMonitor", "PodMonitor", "PrometheusRule", "Certificate", "Issuer", "HTTPRoute", "GRPCRoute", "CiliumNetworkPolicy",
	"CustomResourceDefinition",
}

// FindKind returns the value of the top-level key "kind" in a document in block style, without parsing it.
func FindKind(text []byte) string {
	rest, isFirst := bytes.CutPrefix(text, []byte("kind:"))
	if !isFirst {
		_, rest, _ = bytes.Cut(text, []byte("\nkind:"))
	}
	kind, _, _ := bytes.Cut(rest, []byte("\n"))
	return string(bytes.Trim(kind, " \t\r\"'"))
}

// IsAmountFreeKind reports whether no object of kind contains a quantity.
func IsAmountFreeKind(kind string) bool { return slices.Contains(amountFreeKinds, kind) }

var localDictionary = regexp.MustCompile(`(\$\w+) := dict\b`)

// HasSideEffects reports whether a template may define another, or modify the values that others read.
func (f *File) HasSideEffects() bool {
	if slices.ContainsFunc([]string{"define ", "set .", "set (", "merge .", "merge $", "Overwrite .", "Overwrite $"}, f.contains) {
		return true
	}
	sharedCount := bytes.Count(f.Data, []byte("set $"))
	if sharedCount == 0 {
		return false
	}
	// Setting a key of a new dictionary changes no value, unless its variable is assigned again.
	for _, match := range localDictionary.FindAllSubmatch(f.Data, -1) {
		if name := string(match[1]); bytes.Count(f.Data, []byte(name+" :=")) == 1 && !f.contains(name+" =") {
			sharedCount -= bytes.Count(f.Data, []byte("set "+name+" "))
		}
	}
	return sharedCount > 0
}

var condition = regexp.MustCompile(`\{\{-? *if ([^\n]+?) *-?\}\}`)

// ListConditions returns the range of each condition above the first kind of a template that mentions an amount.
func (f *File) ListConditions() (ranges []sourcemap.Range) {
	for _, match := range condition.FindAllSubmatchIndex(f.Data[:max(bytes.Index(f.Data, []byte("\nkind:")), 0)], -1) {
		ranges = append(ranges, sourcemap.Range{Start: match[2], End: match[3]})
	}
	if !slices.ContainsFunc([]string{"resources:", "storage:", "sizeLimit", "emory"}, f.contains) {
		return nil
	}
	return ranges
}

func (f *File) contains(text string) bool { return bytes.Contains(f.Data, []byte(text)) }

// IsStandalone reports whether a template has a literal kind, so that another includes it only for a checksum.
func (f *File) IsStandalone() bool { return FindKind(f.Data) != "" }

// IsAmountFree reports whether a template of the chart only renders objects whose kind satisfies IsAmountFreeKind.
func (c *Chart) IsAmountFree(template *File) bool {
	return template.hasOnlyKinds(IsAmountFreeKind) || template.copiesCRDs() && !slices.ContainsFunc(c.Files, mayBeManifestWithAmount)
}

// mayBeManifestWithAmount reports whether a file that .Files can read has a top-level kind that may have a quantity.
func mayBeManifestWithAmount(f File) bool {
	if f.Role != Other {
		return false
	}
	for line := range bytes.Lines(f.Data) {
		if kind := FindKind(line); kind != "" && !IsAmountFreeKind(kind) {
			return true
		}
	}
	return f.contains(`"apiVersion"`) && bytes.HasPrefix(bytes.TrimSpace(f.Data), []byte("{"))
}

// copiesCRDs reports whether a template is named for CRDs, and prints files of the chart instead of an object of its own.
func (f *File) copiesCRDs() bool {
	return slices.Contains([]string{"crd.yaml", "crds.yaml"}, path.Base(f.Name)) && f.contains(".Files") && !f.contains("kind:") && !f.HasSideEffects()
}

// IsConfigMap reports whether a template renders no amount, except in a ConfigMap that a container may refer to.
func (f *File) IsConfigMap() bool {
	return !f.contains("values.yaml") && f.hasOnlyKinds(func(kind string) bool { return kind == "ConfigMap" || IsAmountFreeKind(kind) })
}

func (f *File) hasOnlyKinds(accept func(kind string) bool) bool {
	// isInObject is set from a literal kind to the end of its document.
	hasKind, isInObject := false, false
	for line := range bytes.Lines(f.Data) {
		content := bytes.TrimSpace(line)
		isInObject = isInObject && !bytes.HasPrefix(content, []byte("---"))
		if bytes.HasPrefix(bytes.TrimLeft(content, "- "), []byte("kind:")) && content[0] == line[0] {
			if hasKind, isInObject = true, true; !accept(FindKind(line)) {
				return false
			}
		} else if mayRenderDocument(content, isInObject && line[0] == ' ') || bytes.HasPrefix(line, []byte(" ")) && bytes.HasPrefix(content, []byte("apiVersion:")) && !hasKind {
			return false
		}
	}
	return hasKind && !f.HasSideEffects()
}

// mayRenderDocument reports whether a trimmed line starts with an action that prints text without indenting it,
// other than a nested key.
func mayRenderDocument(line []byte, isNested bool) bool {
	for {
		action, isAction := bytes.CutPrefix(line, []byte("{{"))
		if !isAction {
			return false
		}
		action, line, _ = bytes.Cut(bytes.TrimLeft(action, "- "), []byte("}}"))
		keyword, _, _ := bytes.Cut(action, []byte(" "))
		isSilent := slices.Contains([]string{"if", "else", "end", "end-", "range", "with", "fail"}, string(keyword)) ||
			bytes.HasPrefix(action, []byte("/*")) || bytes.HasPrefix(action, []byte("$")) && bytes.Contains(action, []byte("= "))
		if !isSilent && !bytes.Contains(action, []byte("indent")) {
			return !isNested || !bytes.Contains(line, []byte(": "))
		}
		line = bytes.TrimSpace(line)
	}
}
