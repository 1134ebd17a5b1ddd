// Package helmrelease reads the combinations of a chart and its values that a repository declares.
package helmrelease

import (
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kubequantity/kubequantity/internal/document"
	"github.com/kubequantity/kubequantity/internal/helmchart"
	"github.com/kubequantity/kubequantity/internal/manifest"
)

// Release is a chart with the layers of values that override its defaults, the last of which has precedence.
type Release struct {
	// Chart is the real path of the chart, or "" if it is not in the repository.
	Chart           string
	Name, Namespace string
	Layers          []Layer
	// OmitsDefaults is set if Layers replace the chart's values.yaml.
	OmitsDefaults bool
	// IsIncomplete is set if there may be other layers, such as one in a Secret.
	IsIncomplete bool
	// IsBase is set for the one release of a chart that is also rendered with its disabled components.
	IsBase bool
}

// Layer is a file of values, inline values, or one parameter.
type Layer struct {
	// Path is the real path of the file that contains the layer, or "" for a flag.
	Path string
	// Root is read from Document with manifest.TreeSchema. It is nil for a file of values that is not read yet.
	Root     *document.Node
	Document *manifest.Document
	// Parameter is the key that Root, a scalar, sets as --set does, or as --set-string does if IsString is set.
	Parameter string
	IsString  bool
}

// Repository resolves the paths in declarations.
type Repository struct {
	helmchart.Repository
	// ReadDocuments yields the unparsed documents of a file.
	ReadDocuments func(path string) iter.Seq[*manifest.Document]
}

// flagEntry matches KEY=VALUE in the syntax of Helm's --set, in which a backslash escapes a character.
var flagEntry = regexp.MustCompile(`(?s)^((?:\\.|[^\\=,\[]|\[\d+\])+)=(\{(?:\\.|[^\\}])*\}|(?:\\.|[^\\,{])(?:\\.|[^\\,])*|)(?:,|$)`)

// ParseFlag returns the layers of an argument of --set or --set-string, which may be a comma-separated list.
func ParseFlag(argument string, isString bool) (layers []Layer, _ error) {
	for argument != "" {
		match := flagEntry.FindStringSubmatch(argument)
		if match == nil {
			return nil, fmt.Errorf("entry %d is not KEY=VALUE", len(layers)+1)
		}
		root := &document.Node{Kind: document.String, Text: match[2], Schema: manifest.TreeSchema}
		layers, argument = append(layers, Layer{Root: root, Parameter: match[1], IsString: isString}), argument[len(match[0]):]
	}
	return layers, nil
}

// otherFileNames are the prefixes of other tools' files next to a Chart.yaml. In a Compose file, memory: 512m is right.
var otherFileNames = []string{".", "chart.", "requirements.", "values.yaml", "compose", "docker-compose", "kustomization", "helmfile", "skaffold", "artifacthub", "fleet."}

// MayBeValues reports whether a file with this name next to a Chart.yaml may override the chart's defaults.
func MayBeValues(name string) bool {
	name = strings.ToLower(name)
	return isYAML(name) && !slices.ContainsFunc(otherFileNames, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func isYAML(name string) bool { return filepath.Ext(name) == ".yaml" || filepath.Ext(name) == ".yml" }

// ListOwn returns the releases that a chart's directory implies: its defaults, each of its ci/ files, and each file
// of values next to its Chart.yaml that isDeclared does not accept. The defaults of a subchart are its parent's concern.
func (r Repository) ListOwn(chart string, isDeclared func(path string) bool) (releases []Release) {
	if parent := filepath.Dir(chart); filepath.Base(parent) != "charts" || r.FindChart(filepath.Dir(parent)) == "" {
		releases = append(releases, Release{Chart: chart, IsBase: true})
	}
	for _, path := range r.listFiles(filepath.Join(chart, "ci"), isYAML) {
		releases = append(releases, Release{Chart: chart, Layers: []Layer{{Path: path}}})
	}
	for _, path := range slices.DeleteFunc(r.listFiles(chart, MayBeValues), isDeclared) {
		releases = append(releases, Release{Chart: chart, Layers: []Layer{{Path: path}}, IsIncomplete: true})
	}
	return releases
}

// listFiles returns the real paths of the files in directory whose names are accepted.
func (r Repository) listFiles(directory string, accept func(name string) bool) (paths []string) {
	// The walk reports a directory that cannot be listed.
	entries, _ := os.ReadDir(directory)
	for _, entry := range entries {
		if !accept(entry.Name()) {
			continue
		}
		if path := r.findFile(filepath.Join(directory, entry.Name())); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// findFile returns the real path of a regular file in the repository, or "".
func (r Repository) findFile(path string) string {
	if resolved, exists := r.Resolve(path); exists {
		if info, err := os.Stat(resolved); err == nil && info.Mode().IsRegular() {
			return resolved
		}
	}
	return ""
}
