// Package manifest splits a stream into documents, parses them, and extracts their objects, Helm values and patches.
// It opens no file: any producer of text, such as a renderer, passes a Source and a reader to Split.
package manifest

import (
	"bytes"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubequantity/kubequantity/internal/analysis"
	"github.com/kubequantity/kubequantity/internal/document"
	"github.com/kubequantity/kubequantity/internal/quantity"
	"github.com/kubequantity/kubequantity/internal/report"
	"github.com/kubequantity/kubequantity/internal/safetext"
	"github.com/kubequantity/kubequantity/internal/sourcemap"
)

// Source describes an input. The zero value is a stream of rendered manifests.
type Source struct {
	Name    string
	Content Content
	// IsFile is set for a file of a repository, which may be a template or unrelated data.
	IsFile                                   bool
	IsInChartTemplates, HasTemplateExtension bool
	// MayHavePlaceholders is set if a template engine or an overlay may replace any value.
	MayHavePlaceholders bool
	// DefersCRDs enables Document.DeferredKind.
	DefersCRDs bool

	// Repository is nil unless the input is a file that a caller named or a walk found.
	Repository Repository
	// ResolveNamespace, if set, returns the namespace whose policies apply to an object.
	ResolveNamespace func(written string) string
}

// Repository reports what the other files of a repository imply for one input. A call may read all of them.
type Repository interface {
	// IsArgoCDSource reports whether an Argo CD Application deploys the input.
	IsArgoCDSource() bool
	// IsValues reports whether a document without a kind is Helm values, although Source.Content does not say so.
	IsValues() bool
	// ListRemoteReleases has an entry for each release in a document whose chart is not in the repository.
	ListRemoteReleases(*Document) (hasValuesFile []bool)
}

// Content describes what a file or a field contains.
type Content struct {
	Type ContentType
	// Target is the kind that a patch applies to. Any of its fields may be empty.
	Target schema.GroupVersionKind
}

// ContentType selects how objects are extracted.
type ContentType uint8

// The content types.
const (
	Manifests     ContentType = iota
	Kustomization             // may omit apiVersion and kind
	HelmValues
	HelmParameter
	HelmConvention // one value that may be an amount or a runtime's variable
	Helmfile
	Patch // strategic merge or JSON 6902
	PodSpecPatch
)

// Document is one document of a stream, or a string that contains YAML. It is not safe for concurrent use.
type Document struct {
	Source *Source
	Text   *sourcemap.Text
	// SkipReason is set if the document must not be parsed.
	SkipReason report.SkipReason
	// DeferredKind is the kind that a large CRD defines, if Parse left the CRD unparsed.
	DeferredKind schema.GroupKind
	IsParsed     bool
	Err          *ParseError

	parent *Document
	// list is set for an entry of a large List, and isListEnvelope for the text before and after its entries.
	list           *list
	isListEnvelope bool
	// template is set if the text was parsed with its actions masked, and parameters if it is an OpenShift Template.
	template   *maskedTemplate
	parameters *templateParameters
	// roots are the top-level values, read with headerSchema.
	roots     []*document.Node
	useCounts map[*yaml.Node]int
}

func (d *Document) embed(node *document.Node) *Document {
	return &Document{Source: new(Source), Text: d.Text.Embed(node), parent: d}
}

func (d *Document) contains(text string) bool { return bytes.Contains(d.Text.Bytes, []byte(text)) }

func (d *Document) mayBeTemplate() bool { return d.Source.IsFile || d.parent != nil }

// CountUses returns the number of fields that share the text of node through aliases or Template parameters.
// The result is negative if the text must not be edited.
func (d *Document) CountUses(node *document.Node) int {
	if d.parent != nil && d.parent.CountUses(d.Text.Node) != 1 {
		return notEditable
	}
	if d.parameters != nil && d.parameters.useCounts[node] != 0 {
		return d.parameters.useCounts[node]
	}
	if node.YAML != nil && d.useCounts == nil {
		d.useCounts = map[*yaml.Node]int{}
		if d.contains("*") { // Only an alias repeats a node.
			for _, root := range d.roots {
				document.CountUses(root.YAML, d.useCounts)
			}
		}
	}
	return max(d.useCounts[node.YAML], 1)
}

// HasStatements reports whether template statements were removed from d or from a document that contains it.
func (d *Document) HasStatements() bool {
	return d.template != nil && len(d.template.statements) > 0 || d.parent != nil && d.parent.HasStatements()
}

// IsEmpty reports whether text contains only separators and comments.
func IsEmpty(text []byte) bool {
	for line := range bytes.Lines(text) {
		if IsSeparator(line) {
			line = line[len("---"):]
		}
		if line = bytes.TrimSpace(line); len(line) > 0 && line[0] != '#' {
			return false
		}
	}
	return true
}

var (
	flowAPIVersion = regexp.MustCompile(`[{,]\s*"?apiVersion"?\s*:\s*["'\w]`)
	flowKind       = regexp.MustCompile(`[{,]\s*"?kind"?\s*:\s*["'\w]`)
)

// LooksLikeManifest reports whether a document that does not parse is a List entry, or has an apiVersion and a kind.
// The syntax error may be the indentation of one of those keys, so only one must be at the top level.
func (d *Document) LooksLikeManifest() bool {
	if d.list != nil || mayBeJSON(d.Text.Bytes) {
		head := d.Text.Bytes[:min(len(d.Text.Bytes), 1<<20)]
		return d.list != nil || flowAPIVersion.Match(head) && flowKind.Match(head)
	}
	topIndent, isAtTop, found := -1, false, map[string]bool{}
	for line := range bytes.FieldsFuncSeq(d.Text.Bytes, func(r rune) bool { return r == '\n' || r == '\r' }) {
		content := bytes.TrimLeft(line, " \t")
		if len(content) == 0 || content[0] == '#' || IsSeparator(line) {
			continue
		}
		indent := len(line) - len(content)
		if topIndent < 0 {
			topIndent = indent
		}
		key, _, _ := bytes.Cut(content, []byte(":"))
		if key = bytes.Trim(key, `"' `); string(key) == "apiVersion" || string(key) == "kind" {
			found[string(key)], isAtTop = true, isAtTop || indent <= topIndent
		}
	}
	return len(found) == 2 && isAtTop
}

var (
	// placeholder matches words such as %SIZE% and <size>, SOPS ciphertext and vals references.
	placeholder = regexp.MustCompile(`^(?:[%@]+\w+[%@]+|<.+>|(?i:placeholder|(?:change|patch|replace)[-_]?me)|ENC\[.*|ref\+\w+://.*)$`)
	// variableName matches words such as FROM_OVERLAY, which sed or an overlay replaces.
	variableName = regexp.MustCompile(`^[A-Z]*_[A-Z_]+$`)
)

// DependsOnPlaceholder reports whether a finding in d depends on text that a template, an overlay or Argo replaces.
// The value of a finding on ${VAR:=8GB} is only the default, so it does not.
func DependsOnPlaceholder(d *Document, finding *analysis.Finding, isEmbedded bool) bool {
	value := safetext.Clip(finding.Value(), quantity.MaxLength)
	if finding.Range.IsWhole() && finding.Node.Kind == document.String {
		// A Template's parameter may have replaced the source text.
		value = safetext.Clip(finding.Node.Text, quantity.MaxLength)
	}
	switch {
	case strings.Contains(value, zarfPrefix), d.Source.IsFile && variableName.MatchString(value):
		return true
	case !isEmbedded && !d.Source.MayHavePlaceholders && d.template == nil && d.parameters == nil:
		return false
	case quantity.IsPlaceholder(value) || containsAction(value) || placeholder.MatchString(value) || variableName.MatchString(value):
		return true
	}
	for node := finding.Node; node != nil; node = node.Parent {
		if containsAction(node.Key) {
			return true
		}
	}
	return finding.Rule.Run.ChecksObject() && d.HasStatements() && maySpanBranches(d, finding)
}

// maySpanBranches reports whether the fields of finding may be in different branches of a template.
func maySpanBranches(d *Document, finding *analysis.Finding) bool {
	start := d.Text.FindStart(finding.Node)
	fields := sourcemap.Range{Start: start, End: start}
	for _, node := range finding.Related {
		offset := d.Text.FindStart(node)
		fields.Start, fields.End = min(fields.Start, offset), max(fields.End, offset)
	}
	for ; d.template == nil || !d.template.hasStatementBetween(fields.Start, fields.End); d = d.parent {
		if d.parent == nil {
			return finding.Node.Overwrites != document.OverwrittenNothing
		}
		fields = d.Text.MapToParent(fields)
	}
	return true
}
