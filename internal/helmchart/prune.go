package helmchart

import (
	"bytes"
	"iter"
	"slices"

	"helm.sh/helm/v4/pkg/chart/common"
)

// Parsing takes longer than executing, and a chart includes only a part of the definitions of its libraries.
// This file finds that part without parsing. It may miss a definition, so a session that lacks one parses everything.

// listNamesAfter yields each quoted name that follows keyword in text, with the offset of that keyword.
// The quotation marks may be escaped, as in JSON.
func listNamesAfter(text []byte, keyword string) iter.Seq2[int, string] {
	const maxNameLength = 256
	return func(yield func(int, string) bool) {
		for offset := 0; ; offset += len(keyword) {
			index := bytes.Index(text[offset:], []byte(keyword))
			if index < 0 {
				return
			}
			offset += index
			rest := text[offset+len(keyword):]
			rest, isQuoted := bytes.CutPrefix(bytes.TrimLeft(rest[:min(len(rest), maxNameLength)], ` \`), []byte(`"`))
			if length := bytes.IndexAny(rest, "\"\\\n"); isQuoted && length > 0 && !yield(offset, string(rest[:length])) {
				return
			}
		}
	}
}

// appendIncludedNames appends the names of the templates that text includes literally.
func appendIncludedNames(names []string, text []byte) []string {
	for _, keyword := range [...]string{"include ", "template "} {
		for _, name := range listNamesAfter(text, keyword) {
			names = append(names, name)
		}
	}
	return names
}

// section is the text of a file from one definition up to the next. The text before the first has no name.
type section struct {
	name string
	text []byte
}

func splitDefinitions(text []byte) []section {
	sections, start := []section{{}}, 0
	for offset, name := range listNamesAfter(text, "define ") {
		if before, isAction := bytes.CutSuffix(bytes.TrimRight(text[start:offset], " -"), []byte("{{")); isAction {
			sections[len(sections)-1].text, start = before, start+len(before)
			sections = append(sections, section{name: name})
		}
	}
	sections[len(sections)-1].text = text[start:]
	return sections
}

// definitionIndex describes the definitions in the templates of a chart and of its dependencies.
type definitionIndex struct {
	sections map[*common.File][]section
	// texts has the texts that define each name.
	texts map[string][][]byte
}

func newDefinitionIndex(templates []*common.File) definitionIndex {
	index := definitionIndex{map[*common.File][]section{}, map[string][][]byte{}}
	for _, file := range templates {
		index.sections[file] = splitDefinitions(file.Data)
		for _, definition := range index.sections[file][1:] {
			index.texts[definition.name] = append(index.texts[definition.name], definition.text)
		}
	}
	return index
}

// listUndefined returns the names that are included literally, and never defined.
func (d definitionIndex) listUndefined() (names []string) {
	for file := range d.sections {
		names = appendIncludedNames(names, file.Data)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return d.texts[name] != nil })
}

// prune returns the text of each partial without the definitions that neither a template nor one of values reaches.
// It keeps their line breaks, so that errors have the original line numbers.
func (d definitionIndex) prune(values [][]byte) map[*common.File][]byte {
	var pending []string
	for _, text := range values {
		pending = appendIncludedNames(pending, text)
	}
	for file := range d.sections {
		if getRole(file.Name) == Template {
			pending = appendIncludedNames(pending, file.Data)
		}
	}
	isReached := map[string]bool{"": true}
	for index := 0; index < len(pending); index++ {
		if name := pending[index]; !isReached[name] {
			isReached[name] = true
			for _, text := range d.texts[name] {
				pending = appendIncludedNames(pending, text)
			}
		}
	}
	pruned := map[*common.File][]byte{}
	for file, sections := range d.sections {
		if getRole(file.Name) != Partial {
			continue
		}
		pruned[file] = nil
		for _, definition := range sections {
			if isReached[definition.name] {
				pruned[file] = append(pruned[file], definition.text...)
			} else {
				pruned[file] = append(pruned[file], bytes.Repeat([]byte("\n"), bytes.Count(definition.text, []byte("\n")))...)
			}
		}
	}
	return pruned
}
