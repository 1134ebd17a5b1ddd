// Package fieldschema describes which fields of an object are quantities, and what each one measures.
package fieldschema

import "maps"

// Schema is a tree of the paths to decode. A nil Schema skips its subtree.
// Schemas share subtrees and may be cyclic, so they are immutable once in use.
type Schema struct {
	Class Class
	// An object's key is looked up in Members, then passed to Match. Others applies if that returns nil.
	// A nil entry in Members skips its key.
	Members map[string]*Schema
	Match   func(key string) *Schema
	Others  *Schema
	// IsMap is set if the keys are data, which a field path writes in brackets.
	IsMap bool
	// Items is the schema of each list entry. ListKeys are the members that identify an entry, according to the CRD.
	Items    *Schema
	ListKeys []string
	// NameFilter, if set, selects objects by their "name" member. A selected object is retained even if it has only
	// Identifier members. In any other object, the Identifier members after the name are skipped.
	NameFilter func(name string) bool
	// Spec is set for the classes Quantity, ResourceList and StrayKey.
	Spec *QuantitySpec
}

// Members maps the keys of an object to their schemas.
type Members = map[string]*Schema

// ContextField retains a field that is not a quantity.
var ContextField = &Schema{Class: Context}

// Class says why a field is read.
type Class uint8

// A decoder retains every field that it finds, except as stated for Intermediate and Identifier.
const (
	Intermediate Class = iota // contains other fields, and is dropped if they are absent
	Identifier                // a scalar that is retained only with its parent; a map or a list here is Intermediate
	Context                   // is not a quantity, but a rule reads it
	IgnoreList                // names rules to suppress
	Container                 // a container, with requests and limits in one of its members
	StrayKey                  // resembles a misspelled or misplaced key of resources
	ResourceList              // must be a map of quantities
	Quantity
)

// Member returns the schema for one key of an object.
func (f *Schema) Member(key string) *Schema {
	if f == nil {
		return nil
	}
	if member, known := f.Members[key]; known {
		return member
	}
	return f.MatchKey(key)
}

// MatchKey returns the schema for a key that is not in Members.
func (f *Schema) MatchKey(key string) *Schema {
	if f.Match != nil {
		if member := f.Match(key); member != nil {
			return member
		}
	}
	return f.Others
}

// Item returns the schema for the entries of a list.
func (f *Schema) Item() *Schema {
	if f == nil {
		return nil
	}
	return f.Items
}

// Is reports whether the schema is non-nil and has the class.
func (f *Schema) Is(class Class) bool { return f != nil && f.Class == class }

// WithMembers returns a copy of the schema with additional members.
func (f *Schema) WithMembers(members Members) *Schema {
	var extended Schema
	if f != nil {
		extended = *f
	}
	known := extended.Members
	extended.Members = make(map[string]*Schema, len(known)+len(members))
	maps.Copy(extended.Members, known)
	maps.Copy(extended.Members, members)
	return &extended
}

// WithClass returns a copy of the schema with another class.
func (f *Schema) WithClass(class Class) *Schema {
	changed := *f
	changed.Class = class
	return &changed
}

// NewObject returns an Intermediate schema with the given members.
func NewObject(members Members) *Schema { return &Schema{Members: members} }

// NewList returns an Intermediate schema for a list of items.
func NewList(items *Schema) *Schema { return &Schema{Items: items} }

// NewQuantity returns the schema of one quantity.
func NewQuantity(quantitySpec QuantitySpec) *Schema {
	return &Schema{Class: Quantity, Spec: &quantitySpec}
}

// NewResourceList returns the schema of a map from resource name to quantity.
func NewResourceList(quantitySpec QuantitySpec) *Schema {
	quantitySpec.NameSource = ByKey
	return &Schema{Class: ResourceList, Spec: &quantitySpec, Others: NewQuantity(quantitySpec)}
}
