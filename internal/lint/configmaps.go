package lint

import (
	"bytes"
	"cmp"
	"slices"
	"sort"

	"github.com/kubequantity/kubequantity/internal/document"
	"github.com/kubequantity/kubequantity/internal/manifest"
	"github.com/kubequantity/kubequantity/internal/report"
	"github.com/kubequantity/kubequantity/internal/runtimeflags"
	"github.com/kubequantity/kubequantity/internal/workload"
)

const (
	// maxWindowSize limits the estimated memory of a configMapWindow, and also that of the options which its consumers take.
	maxWindowSize = 16 << 20
	// maxWindowReads limits the bytes of ConfigMaps that all consumers of one window read.
	maxWindowReads = 128 << 20
)

// configMapIndex compares the ConfigMaps of one input with the containers that refer to them.
type configMapIndex struct {
	window configMapWindow
	// checkedSize is the total size of the earlier windows.
	checkedSize int
	// isTruncated is set if a window's consumers exceeded a limit.
	isTruncated bool
	// hasOptions is set if a ConfigMap may contain an option, and hasUnresolved if a reference is not to its own window.
	hasOptions, hasUnresolved bool
}

// configMapWindow contains the ConfigMaps and consumers of consecutive documents. They are compared when it is full or
// the input ends, since either may come first.
type configMapWindow struct {
	// definitions contains the ConfigMaps of each name in input order. retained are those that may contain an option.
	definitions map[objectName][]*configMap
	retained    []*configMap
	// onlyNamespace maps a name to the namespace that defines it, or to "" if several do.
	onlyNamespace     map[string]string
	consumers         []consumer
	objectCount, size int
}

type objectName struct{ namespace, name string }

type configMap struct {
	// position is the object's index in the window.
	position int
	// document is nil if no value may contain an option.
	document *manifest.Document
	object   *manifest.Object
	dataSize int
}

type consumer struct {
	*workload.Consumer
	namespace string
	position  int
}

// collectConfigMaps records the ConfigMaps among the objects of d, and the containers that refer to ConfigMaps.
func (c *checker) collectConfigMaps(d *manifest.Document, objects []manifest.Object, ignores *ignoreComments) {
	window := &c.configMaps.window
	mayHaveConsumers := bytes.Contains(d.Text.Bytes, []byte("configMapRef")) || bytes.Contains(d.Text.Bytes, []byte("configMapKeyRef"))
	var retainedDocument *manifest.Document
	for _, object := range objects {
		if window.objectCount++; object.IsPartial {
			continue
		}
		if root := object.ReadConfigMap(); root != nil {
			object.Root = root
			retainedDocument = window.addConfigMap(d, retainedDocument, object, ignores)
		} else if mayHaveConsumers {
			setIgnoreComments(&object, d, ignores)
			for _, found := range c.linter.Engine.ListConsumers(object.Object, object.GVK.Kind, d.Text.Bytes) {
				window.consumers = append(window.consumers, consumer{found, object.Root.TextAt("metadata", "namespace"), window.objectCount})
				window.size += found.EstimateSize()
			}
		}
	}
	if window.size > maxWindowSize {
		c.configMaps.checkedSize += window.size
		c.checkWindow()
	}
}

func setIgnoreComments(object *manifest.Object, d *manifest.Document, ignores *ignoreComments) {
	if ignores != nil {
		object.Ignores = func(node *document.Node, rule string) bool { return ignores.isIgnored(d.Text, node, rule) }
	}
}

// addConfigMap records a ConfigMap of d. retained is the copy of d that an earlier call returned, or nil.
func (w *configMapWindow) addConfigMap(d, retained *manifest.Document, object manifest.Object, ignores *ignoreComments) *manifest.Document {
	const entrySize = 256
	name := objectName{object.Root.TextAt("metadata", "namespace"), object.Root.TextAt("metadata", "name")}
	added, mayHaveOption := &configMap{position: w.objectCount}, false
	for entry := range object.Root.Get("data").All() {
		added.dataSize += len(entry.Key) + 1
		if runtimeflags.MayContainOption(entry.Key, entry.Text) {
			mayHaveOption, added.dataSize = true, added.dataSize+len(entry.Text)
		}
	}
	if name.name == "" {
		return retained
	}
	w.size += entrySize + len(name.namespace) + len(name.name)
	if mayHaveOption {
		if retained == nil {
			retained, w.size = new(*d), w.size+d.EstimateSize()
		}
		w.size += entrySize * len(object.Root.Get("data").Children)
		// The reader of object refers to d, which is cleared after this call.
		manifest.FindOrigin(d, &object)
		setIgnoreComments(&object, retained, ignores)
		added.document, added.object, w.retained = retained, &object, append(w.retained, added)
	}
	if w.definitions == nil {
		w.definitions, w.onlyNamespace = map[objectName][]*configMap{}, map[string]string{}
	}
	if namespace, isKnown := w.onlyNamespace[name.name]; !isKnown {
		w.onlyNamespace[name.name] = name.namespace
	} else if namespace != name.namespace {
		w.onlyNamespace[name.name] = ""
	}
	w.definitions[name] = append(w.definitions[name], added)
	return retained
}

// findConfigMap returns the last definition before the consumer, or else the first one after it, or nil.
// If only one of the two names a namespace, the other is assumed to be applied there.
func (w *configMapWindow) findConfigMap(c consumer, name string) *configMap {
	definitions := w.definitions[objectName{c.namespace, name}]
	if definitions == nil && c.namespace == "" {
		definitions = w.definitions[objectName{w.onlyNamespace[name], name}]
	} else if definitions == nil {
		definitions = w.definitions[objectName{"", name}]
	}
	if definitions == nil {
		return nil
	}
	return definitions[max(sort.Search(len(definitions), func(index int) bool { return definitions[index].position > c.position })-1, 0)]
}

// resolveOptions gives each retained ConfigMap of the window the options that containers take from it.
func (i *configMapIndex) resolveOptions() {
	const optionSize = 512
	objectByData := map[*document.Node]*manifest.Object{}
	readSize, optionsSize := 0, 0
	for _, c := range i.window.consumers {
		options := c.ResolveOptions(func(name string) *document.Node {
			found := i.window.findConfigMap(c, name)
			i.hasUnresolved = i.hasUnresolved || found == nil && name != ""
			if found == nil || found.object == nil || readSize > maxWindowReads {
				return nil
			}
			data := found.object.Root.Get("data")
			readSize, objectByData[data] = readSize+found.dataSize, found.object
			return data
		})
		if optionsSize += optionSize * len(options); readSize > maxWindowReads || optionsSize > maxWindowSize {
			i.isTruncated = true
			return
		}
		for _, option := range options {
			object := objectByData[option.Node.Parent]
			object.ConsumedOptions = append(object.ConsumedOptions, option)
		}
	}
}

// checkWindow adds the findings on the options that the window's containers take from its ConfigMaps, and clears it.
func (c *checker) checkWindow() {
	index := &c.configMaps
	index.resolveOptions()
	for _, retained := range index.window.retained {
		if index.hasOptions = true; retained.object.ConsumedOptions != nil {
			c.analyzeConfigMap(retained.document, retained.object)
		}
	}
	index.window = configMapWindow{}
}

// checkConfigMaps checks the last window of the input, and adds a skip if a limit may have hidden a finding.
func (c *checker) checkConfigMaps() {
	c.checkWindow()
	if index := &c.configMaps; index.isTruncated || index.checkedSize > 0 && index.hasOptions && index.hasUnresolved {
		c.result.Skips = report.AppendSkip(c.result.Skips, report.NewSkip(c.source.Name, 1, report.SkipConfigMapLimit, true))
	}
	c.configMaps = configMapIndex{}
}

func (c *checker) analyzeConfigMap(d *manifest.Document, object *manifest.Object) {
	var located []locatedFinding
	findings, data := c.linter.Engine.Analyze(object.Object), object.Root.Get("data")
	for index := range findings {
		// The findings on the object's metadata were reported with its document.
		if finding := &findings[index]; finding.Node.Parent == data && !manifest.DependsOnPlaceholder(d, finding, false) {
			located = append(located, c.locateFinding(d, finding, embedding{owner: object}))
		}
	}
	slices.SortStableFunc(located, func(a, b locatedFinding) int { return cmp.Compare(a.location.Start, b.location.Start) })
	c.addSortedFindings(d, located)
}
