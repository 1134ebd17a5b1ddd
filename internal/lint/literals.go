package lint

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/kubequantity/kubequantity/internal/manifest"
	"github.com/kubequantity/kubequantity/internal/report"
	"github.com/kubequantity/kubequantity/internal/sourcemap"
)

var literalKey = regexp.MustCompile(`^[ -]*([\w.-]+): *([|>])?`)

// isLiteralAmount reports whether a line of a template sets the key of an amount to text that starts with a digit.
func isLiteralAmount(line []byte) bool {
	key, value, _ := bytes.Cut(bytes.TrimLeft(line, " "), []byte(": "))
	switch string(key) {
	case "cpu", "memory", "ephemeral-storage", "storage", "sizeLimit":
		return bytes.IndexAny(bytes.TrimLeft(value, ` "'`), "0123456789") == 0 && !bytes.Contains(value, []byte("{{"))
	}
	return false
}

// CheckLiterals analyzes each line of a template that is an amount below resources or emptyDir, outside a string.
func (l *Linter) CheckLiterals(name string, text []byte) Result {
	if !slices.ContainsFunc(bytes.Split(text, []byte("\n")), isLiteralAmount) {
		return Result{}
	}
	c := l.newChecker(&manifest.Source{Name: name, IsFile: true, MayHavePlaceholders: true}, nil)
	var indents []int
	var keys []string
	ignores, offset, lineNumber := findIgnoreComments(text), 0, 0
	for line := range bytes.Lines(text) {
		start := offset
		offset, lineNumber = offset+len(line), lineNumber+1
		match := literalKey.FindSubmatchIndex(line)
		if match == nil {
			continue
		}
		for len(indents) > 0 && indents[len(indents)-1] >= match[2] {
			indents, keys = indents[:len(indents)-1], keys[:len(keys)-1]
		}
		if path := keys[max(len(keys)-2, 0):]; len(path) > 0 && (path[0] == "resources" || path[len(path)-1] == "emptyDir") && !slices.Contains(keys, "|") && isLiteralAmount(line) {
			d := &manifest.Document{Source: c.source, Text: &sourcemap.Text{Bytes: line, Offset: start, Start: report.Position{Line: lineNumber, Column: 1}}}
			c.analyzeLiteral(d, path, ignores)
		}
		key := string(line[match[2]:match[3]])
		if match[4] >= 0 {
			key = "|"
		}
		indents, keys = append(indents, match[2]), append(keys, key)
	}
	return c.result
}

// analyzeLiteral analyzes d, which is one line of a template, as Helm values at path.
func (c *checker) analyzeLiteral(d *manifest.Document, path []string, ignores *ignoreComments) {
	var located []locatedFinding
	d.ForceParse()
	for _, object := range c.extractor.ExtractValuesAt(d, path) {
		findings := c.linter.Engine.Analyze(object.Object)
		for index := range findings {
			if finding := &findings[index]; !manifest.DependsOnPlaceholder(d, finding, false) && (!c.linter.Engine.Config.AllowIgnore || !ignores.covers(d.Text.Offset, finding.Rule.Name)) {
				located = append(located, c.locateFinding(d, finding, embedding{owner: &object}))
			}
		}
	}
	c.addSortedFindings(d, located)
}
