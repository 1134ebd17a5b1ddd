package kindregistry

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kubequantity/kubequantity/internal/fieldschema"
	"github.com/kubequantity/kubequantity/internal/quantity"
)

var (
	quantityType    = reflect.TypeFor[resource.Quantity]()
	podTemplateType = reflect.TypeFor[corev1.PodTemplateSpec]()
	variableType    = reflect.TypeFor[corev1.EnvVar]()
	containerTypes  = []reflect.Type{reflect.TypeFor[corev1.Container](), reflect.TypeFor[corev1.EphemeralContainer]()}
	// resourceOwnerTypes are the types in which a key of resources is often misspelled, or indented wrongly.
	resourceOwnerTypes = append([]reflect.Type{
		reflect.TypeFor[corev1.PodSpec](), reflect.TypeFor[corev1.ResourceRequirements](),
		reflect.TypeFor[corev1.PersistentVolumeClaimSpec](), reflect.TypeFor[corev1.VolumeResourceRequirements](),
	}, containerTypes...)
)

// deriver compiles Go types from k8s.io/api into schemas.
type deriver struct {
	format      fieldschema.Format
	podMetadata *fieldschema.Schema
	schemas     map[reflect.Type]*fieldschema.Schema
	// unassigned lists the visited Quantity fields that quantitySpecs lacks.
	unassigned []string
}

func newDeriver(format fieldschema.Format, podMetadata *fieldschema.Schema) *deriver {
	return &deriver{format: format, podMetadata: podMetadata, schemas: map[reflect.Type]*fieldschema.Schema{}}
}

// derive returns the schema for a type, or nil if it contains no quantity. owner names the struct field that has the type.
func (d *deriver) derive(t reflect.Type, owner string) *fieldschema.Schema {
	switch {
	case t == quantityType:
		return fieldschema.NewQuantity(d.getSpec(owner))
	case t.Kind() == reflect.Pointer:
		return d.derive(t.Elem(), owner)
	case t.Kind() == reflect.Map && t.Elem() == quantityType:
		return fieldschema.NewResourceList(d.getSpec(owner))
	case t.Kind() == reflect.Struct:
		return d.deriveStruct(t)
	case t.Kind() != reflect.Map && t.Kind() != reflect.Slice:
		return nil
	}
	element := d.derive(t.Elem(), owner)
	switch {
	case element == nil:
		return nil
	case t.Kind() == reflect.Map:
		return &fieldschema.Schema{Others: element}
	}
	return fieldschema.NewList(element)
}

func (d *deriver) deriveStruct(t reflect.Type) *fieldschema.Schema {
	if fieldSchema, seen := d.schemas[t]; seen {
		return fieldSchema
	}
	d.schemas[t] = nil
	fieldSchema := &fieldschema.Schema{Members: fieldschema.Members{}}
	beside := fieldschema.Members{}
	for field := range t.Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if key == "status" || key == "metadata" || !field.IsExported() {
			continue
		}
		owner := t.Name() + "." + field.Name
		switch member := d.derive(field.Type, owner); {
		case member != nil && key == "":
			maps.Copy(fieldSchema.Members, member.Members)
		case member != nil:
			fieldSchema.Members[key] = member
		case contextFields[owner] != nil:
			beside[key] = contextFields[owner]
		case slices.Contains(identifierKeys, key):
			beside[key] = identifierField
		case slices.Contains(resourceOwnerTypes, t):
			beside[key] = nil // A declared field is not a stray key.
		}
	}
	if len(fieldSchema.Members) == 0 {
		return nil
	}
	maps.Copy(fieldSchema.Members, beside)
	if slices.Contains(resourceOwnerTypes, t) {
		fieldSchema.Match = strayKeys[d.format.Detection]
	}
	if slices.Contains(containerTypes, t) {
		fieldSchema.Class = fieldschema.Container
	}
	if t == variableType {
		fieldSchema = newEnvVarSchema(fieldSchema)
	}
	if t == podTemplateType {
		fieldSchema = fieldSchema.WithMembers(fieldschema.Members{"metadata": d.podMetadata})
	}
	d.schemas[t] = fieldSchema
	return fieldSchema
}

func (d *deriver) getSpec(owner string) fieldschema.QuantitySpec {
	quantitySpec, assigned := quantitySpecs[owner]
	if !assigned {
		d.unassigned = append(d.unassigned, owner)
		quantitySpec = fieldschema.QuantitySpec{Dimension: quantity.Number}
	}
	quantitySpec.Format = d.format
	return quantitySpec
}
