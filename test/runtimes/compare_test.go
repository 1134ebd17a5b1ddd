package runtimes_test

import (
	"fmt"
	"maps"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kubequantity/kubequantity/test/harness"
)

func TestCheck_MatchesRecordedPrograms(t *testing.T) {
	for _, p := range programs {
		t.Run(p.name, func(t *testing.T) {
			recorded := p.readRecording()
			p.compare(t, func(input settings) programResult {
				r, found := recorded[input.String()]
				if !found {
					t.Fatalf("no result is recorded for %s\nrun: go test -tags runtimes ./test/runtimes -run Real -update -reuse", input)
				}
				return r.programResult
			})
		})
	}
}

type finding struct {
	Name, Value, Severity, Message, Fix string
	Line                                int
	// key is the setting that the finding refers to.
	key string
}

func (f finding) isError() bool { return f.Severity == "error" }

// suggestionPattern matches a replacement value that a message suggests.
var suggestionPattern = regexp.MustCompile(`(?:; write|did you mean|such as|" or) "([^"]*)"`)

// listSuggestions returns the finding's fix, or otherwise each replacement that its message suggests.
func (f finding) listSuggestions() (texts []string) {
	if f.Fix != "" {
		return []string{f.Fix}
	}
	_, remediation, _ := strings.Cut(f.Message, "; ")
	if strings.Contains(remediation, "as one argument") {
		return nil
	}
	for _, match := range suggestionPattern.FindAllStringSubmatch("; "+remediation, -1) {
		texts = append(texts, match[1])
	}
	return texts
}

// runCommand runs a subcommand on a stream with one object for each element of all, and returns the output and the stream.
func (p program) runCommand(t *testing.T, command string, all []settings) (output []byte, stream string) {
	var objects strings.Builder
	for index, input := range all {
		objects.WriteString("---\n" + p.formatManifest(strconv.Itoa(index), input))
	}
	result := harness.Run(exec.Command(must(harness.BuildBinary()), command, "-o", "json", "-"), objects.String())
	if result.Code != 0 && result.Code != 1 {
		t.Fatalf("%s: exit status %d: %s", command, result.Code, result.Stderr)
	}
	return []byte(result.Stdout), objects.String()
}

// collectFindings returns the errors and warnings for each element of all.
func (p program) collectFindings(t *testing.T, all []settings) [][]finding {
	output, stream := p.runCommand(t, "check", all)
	lines, findingsByCase := strings.Split(stream, "\n"), make([][]finding, len(all))
	for _, f := range decode[struct{ Findings []finding }](output).Findings {
		if _, f.key, _ = strings.Cut(lines[f.Line-1], keyMarker); f.Severity != "note" {
			index := must(strconv.Atoi(f.Name))
			findingsByCase[index] = append(findingsByCase[index], f)
		}
	}
	return findingsByCase
}

// compare checks the findings and suggestions for every test case against the result that query returns.
func (p program) compare(t *testing.T, query func(settings) programResult) {
	cases := p.listCases()
	var all, fixedSettings []settings
	for _, c := range cases {
		all = append(all, c.settings)
	}
	var rejectedCount int
	for index, findings := range p.collectFindings(t, all) {
		c, programOutput := cases[index], query(all[index])
		p.compareResult(t, c, findings, programOutput)
		if programOutput.Rejection != "" {
			rejectedCount++
		}
		if len(findings) == 1 {
			fixedSettings = append(fixedSettings, p.applySuggestions(t, c, findings[0], query)...)
		}
	}
	for index, findings := range p.collectFindings(t, fixedSettings) {
		if slices.ContainsFunc(findings, finding.isError) {
			t.Errorf("a suggestion causes an error: %s\n%v", fixedSettings[index], findings)
		}
	}
	if strings.HasPrefix(p.name, "flink") {
		p.comparePods(t, all, query)
	}
	t.Logf("%d cases: %d accepted, %d rejected; %d suggestions applied", len(cases), len(cases)-rejectedCount, rejectedCount, len(fixedSettings))
	if min(len(cases)-rejectedCount, rejectedCount, len(fixedSettings)) < 15 {
		t.Error("the generator must make at least 15 accepted, 15 rejected and 15 fixed cases")
	}
}

func (p program) compareResult(t *testing.T, c testCase, findings []finding, programOutput programResult) {
	hasError := slices.ContainsFunc(findings, finding.isError)
	switch {
	case programOutput.Rejection != "" && c.onlyWarns:
		if len(findings) == 0 || hasError {
			t.Errorf("expected a warning: %s\nrejected: %s\nfindings: %v", c.settings, programOutput.Rejection, findings)
		}
	case programOutput.Rejection != "" || c.intentionalError != "":
		if !hasError {
			t.Errorf("false negative: %s\nrejected: %s%s\nfindings: %v", c.settings, programOutput.Rejection, c.intentionalError, findings)
		}
	case hasError:
		t.Errorf("false positive: %s\n%v", c.settings, findings)
	case c.amountKey != "":
		if amount, _ := p.parse(c.value.String()); amount != 0 && fmt.Sprint(amount) != programOutput.Amounts[c.amountKey] {
			t.Errorf("%s: kubequantity parses %d, and %s parses %s", c.settings, amount, p.name, programOutput.Amounts[c.amountKey])
		}
	}
}

// applySuggestions applies each suggestion of f, checks it with query, and returns the resulting settings.
func (p program) applySuggestions(t *testing.T, c testCase, f finding, query func(settings) programResult) (fixedSettings []settings) {
	for _, text := range f.listSuggestions() {
		fixed := maps.Clone(c.settings)
		fixed[f.key] = strings.Replace(fixed[f.key], f.Value, text, 1)
		unitlessScale, _ := p.parse("1")
		switch programOutput := query(fixed); {
		case programOutput.Rejection != "":
			t.Errorf("invalid suggestion: %s\n%s\nrejected: %s", c.settings, f.Message, programOutput.Rejection)
		case f.Fix != "" && c.amountKey != "" && !c.value.equalsAmount(programOutput.Amounts[c.amountKey], unitlessScale):
			t.Errorf("the rewrite changes the amount: %s\n%s is %s", c.settings, text, programOutput.Amounts[c.amountKey])
		}
		fixedSettings = append(fixedSettings, fixed)
	}
	return fixedSettings
}
