package helmchart

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"path"
	"regexp"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/engine"
)

// session is a call of Helm's engine that stays open. The engine parses a chart on every call, and stops at the first
// template that fails. So it gets one more template, the driver, which runs first and includes one job after another.
// A session parses the chart once for any number of renders, and again only after a failure.
type session struct {
	chart *chartv2.Chart
	top   common.Values
	// rootContext is what the engine passes to the top-level chart's templates.
	rootContext map[string]any
	// parseErrors has the error of each template that was emptied because it does not parse.
	parseErrors map[string]error
	// unpruned has the whole text of each partial, until a definition is missing.
	unpruned map[*common.File][]byte

	// resume runs the engine until it has finished current, or has returned err. It is nil if the engine is not running.
	resume           func() (string, bool)
	stop             func()
	current          job
	err              error
	hasAbsentInclude bool
}

const driverText = `{{ kubequantityStart $ }}{{ $output := "" }}{{ range 1000000000 }}` +
	`{{ with kubequantityNext $output }}{{ $output = include .Name .Context }}{{ end }}{{ end }}`

// The engine parses and executes the deepest path first, so any other definition replaces one of the driver's.
var driverName = "templates/" + strings.Repeat("z/", 200) + "kubequantity"

// newSession takes ownership of chart. With definesAll, an undefined template renders as nothing.
// values are the texts of the values, in which tpl may find more templates to include.
func newSession(chart *chartv2.Chart, top common.Values, values [][]byte, definesAll bool) *session {
	var templates []*common.File
	visitCharts(chart, func(chart *chartv2.Chart) { templates = append(templates, chart.Templates...) })
	definitions, driver := newDefinitionIndex(templates), []byte(driverText)
	if definesAll {
		for _, name := range definitions.listUndefined() {
			driver = fmt.Appendf(driver, "{{ define %q }}{{ kubequantityAbsent }}{{ end }}", name)
		}
	}
	s := &session{chart: chart, top: top, parseErrors: map[string]error{}, unpruned: map[*common.File][]byte{}}
	for file, text := range definitions.prune(values) {
		s.unpruned[file], file.Data = file.Data, text
	}
	chart.Templates = append(chart.Templates, &common.File{Name: driverName, Data: driver})
	return s
}

// restorePartials undoes the pruning, and reports whether there was any.
func (s *session) restorePartials() (isChanged bool) {
	for file, text := range s.unpruned {
		isChanged, file.Data = isChanged || len(text) != len(file.Data), text
	}
	s.unpruned = nil
	return isChanged
}

// start runs the engine up to its first job, if it is not running.
func (s *session) start() error {
	for s.resume == nil {
		s.resume, s.stop = iter.Pull(s.runEngine)
		if _, isRunning := s.resume(); isRunning {
			break
		}
		if s.close(); !s.removeUnparsable() && !s.restorePartials() {
			return s.err
		}
	}
	return nil
}

func (s *session) runEngine(yield func(output string) bool) {
	functions := newFunctions()
	functions["kubequantityStart"] = func(context common.Values) string {
		s.rootContext = context
		return ""
	}
	functions["kubequantityNext"] = func(output string) (job, error) {
		if !yield(output) {
			return job{}, errors.New("the session is closed")
		}
		return s.current, nil
	}
	functions["kubequantityAbsent"] = func() string {
		s.hasAbsentInclude = true
		return ""
	}
	_, s.err = engine.Engine{CustomTemplateFuncs: functions}.RenderWithContext(context.Background(), s.chart, s.top)
}

// removeUnparsable empties the template that s.err names, and reports whether there is one. It keeps a partial,
// whose failure is that of every template.
func (s *session) removeUnparsable() (isRemoved bool) {
	visitCharts(s.chart, func(chart *chartv2.Chart) {
		for _, file := range chart.Templates {
			name := path.Join(chart.ChartFullPath(), file.Name)
			if file.Data != nil && getRole(file.Name) == Template && strings.HasPrefix(s.err.Error(), "parse error at ("+name+":") {
				file.Data, s.parseErrors[name], isRemoved = nil, s.err, true
			}
		}
	})
	return isRemoved
}

// execute requires that start has succeeded.
func (s *session) execute(next job) (Output, error) {
	if err := s.parseErrors[next.Name]; err != nil {
		return Output{}, err
	}
	s.current, s.hasAbsentInclude = next, false
	text, isRunning := s.resume()
	if !isRunning {
		if s.close(); undefinedTemplate.MatchString(s.err.Error()) && s.restorePartials() && s.start() == nil {
			return s.execute(next)
		}
		return Output{}, s.err
	}
	return Output{File: next.file, Name: next.Name, Text: strings.ReplaceAll(text, "<no value>", ""), HasAbsentInclude: s.hasAbsentInclude}, nil
}

func (s *session) close() {
	if s.resume != nil {
		s.stop()
		s.resume = nil
	}
}

var (
	undefinedTemplate = regexp.MustCompile(`no template "|template "[^"]*" not defined`)
	errorLocation     = regexp.MustCompile(`(?m)(?:^|\(|template: )[\w./-]*?(templates/[\w./-]+:\d+)`)
	knownCause        = regexp.MustCompile(`parse error|nil pointer evaluating interface \{\}\.\w+|no template "[\w./-]+"|can't evaluate field \w+|` +
		`wrong type for value|incompatible types for comparison|nested reference|error calling \w+`)
)

// describeFailure returns the innermost location and cause in an error of the engine. It omits the rest, which may quote a value.
func describeFailure(err error) string {
	message, description := strings.ReplaceAll(err.Error(), driverName, ""), "an error"
	if causes := knownCause.FindAllString(message, -1); causes != nil {
		description = causes[len(causes)-1]
	}
	if locations := errorLocation.FindAllStringSubmatch(message, -1); locations != nil {
		description += " at " + locations[len(locations)-1][1]
	}
	return description
}
