// Package analysistest runs the rule cases under testdata, and provides fixtures for other unit tests.
package analysistest

import (
	"flag"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kubequantity/kubequantity/internal/config"
	"github.com/kubequantity/kubequantity/internal/engine"
	"github.com/kubequantity/kubequantity/internal/lint"
	"github.com/kubequantity/kubequantity/internal/manifest"
	"github.com/kubequantity/kubequantity/internal/plugins"
	"github.com/kubequantity/kubequantity/internal/report"
)

// NewEngine returns an engine for the text of a configuration file.
func NewEngine(t testing.TB, configuration string) *engine.Engine {
	t.Helper()
	settings, err := config.Read(strings.NewReader(configuration), plugins.Registry)
	if err != nil {
		t.Fatal(err)
	}
	return engine.New(settings)
}

// Check returns the findings of the check command for a file's text.
func Check(e *engine.Engine, text string) []report.Finding {
	return (&lint.Linter{Engine: e}).CheckBytes(new(manifest.Source), []byte(text)).Findings
}

// FormatObject returns a manifest with the given body.
func FormatObject(apiVersion, kind, body string) string {
	return "apiVersion: " + apiVersion + "\nkind: " + kind + "\n" + body
}

// CheckProperty runs a property with a fixed seed. -rapid.seed and -rapid.checks override the defaults.
func CheckProperty(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	isSet := map[string]bool{}
	flag.Visit(func(f *flag.Flag) { isSet[f.Name] = true })
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "2000", "rapid.nofailfile": "true"} {
		if isSet[name] {
			continue
		}
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

// QuantityText generates valid quantities and common invalid spellings.
func QuantityText() *rapid.Generator[string] {
	number := rapid.OneOf(
		rapid.StringMatching(`[1-9][0-9]{0,3}`),
		rapid.StringMatching(`[+-]?[0-9]{0,3}(\.[0-9]{0,12})?`),
		rapid.StringMatching(`[1-9][0-9]{15,21}`),
		rapid.SampledFrom([]string{"0", "0.5", "1.5", "1000", "1024", "2000", "4096", "010", "1_000"}))
	unit := rapid.OneOf(
		rapid.SampledFrom([]string{"", "", "m", "m", "Mi", "Gi", "n", "u", "k", "M", "G", "T", "P", "E", "Ki", "Ti", "Pi", "Ei"}),
		rapid.SampledFrom([]string{"g", "gb", "GB", "mi", "GiB", "MiB", " Gi", " ", "K", "b", " cores", "%"}),
		rapid.StringMatching(`[eE][+-]?[0-9]{1,3}`))
	return rapid.Custom(func(t *rapid.T) string { return number.Draw(t, "number") + unit.Draw(t, "unit") })
}
