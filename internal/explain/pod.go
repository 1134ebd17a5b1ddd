package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubequantity/kubequantity/internal/fieldschema"
	"github.com/kubequantity/kubequantity/internal/namespacepolicy"
	"github.com/kubequantity/kubequantity/internal/quantity"
	"github.com/kubequantity/kubequantity/internal/safetext"
	"github.com/kubequantity/kubequantity/internal/workload"
)

// defaultedPod is a Pod with its defaults applied.
type defaultedPod struct {
	*workload.Pod
	// variants has one entry for each order of the LimitRanges and each Kubernetes version's behavior.
	variants []namespacepolicy.Pod
	// resources are the names that the Pod sets or gets by default, with cpu and memory first.
	resources []string
}

// maxResources keeps the running time linear. No real Pod reaches it.
const maxResources = 64

func applyDefaults(pod *workload.Pod, namespace *namespacepolicy.Namespace, version namespacepolicy.Version) defaultedPod {
	namespace = cmp.Or(namespace, new(namespacepolicy.Namespace))
	if len(pod.Requests)+len(pod.Limits) == 0 {
		// Versions differ only in their defaults for Pod-level resources.
		version = version.ListCandidates()[0]
	}
	p := defaultedPod{variants: namespace.ListVariants(pod, version), resources: []string{"cpu", "memory"}}
	p.Pod = p.variants[0].Pod
	addResource := func(resource string) {
		if len(p.resources) < maxResources && !slices.Contains(p.resources, resource) {
			p.resources = append(p.resources, resource)
		}
	}
	values := slices.Concat(pod.Requests, pod.Limits)
	for _, container := range pod.Containers {
		values = append(append(values, container.Requests...), container.Limits...)
	}
	for _, v := range values {
		addResource(v.Resource)
	}
	for _, limitRange := range namespace.LimitRanges {
		for _, bound := range limitRange.Bounds {
			if bound.Kind == namespacepolicy.DefaultRequest {
				addResource(bound.Resource)
			}
		}
	}
	slices.Sort(p.resources[2:])
	return p
}

// getCommonAmount returns the result of getAmount, marked unknown if it differs between variants.
func (p defaultedPod) getCommonAmount(getAmount func(*namespacepolicy.Pod) namespacepolicy.Amount) namespacepolicy.Amount {
	amount := getAmount(&p.variants[0])
	for index := range p.variants[1:] {
		other := getAmount(&p.variants[index+1])
		amount.IsKnown = amount.IsKnown && other.Equal(amount.Amount)
	}
	return amount
}

// getUsage returns the Pod's total. A limit is set only if the Pod or every container has one.
func (p defaultedPod) getUsage(role fieldschema.Role, resource string) namespacepolicy.Amount {
	return p.getCommonAmount(func(pod *namespacepolicy.Pod) namespacepolicy.Amount {
		if role == fieldschema.Limit && !quantity.IsExclusive(resource) && !pod.PodLevel(role, resource).IsSet &&
			slices.ContainsFunc(pod.Containers, func(c *workload.Container) bool {
				return c.Type != workload.Ephemeral && !pod.GetContainerAmount(c, role, resource).IsSet
			}) {
			return namespacepolicy.Amount{IsKnown: !pod.IsPartial}
		}
		return pod.Usage(role, resource)
	})
}

var containerTypes = [...]string{workload.Init: "init", workload.Sidecar: "sidecar", workload.Ephemeral: "ephemeral"}

func (p defaultedPod) describePod() Pod {
	pod := Pod{Name: p.Name, Path: p.Node.Path(), Scales: p.Replicas.Scales, Requests: Amounts{}, Limits: Amounts{}, QoS: p.variants[0].QoS()}
	if p.Replicas.Known {
		pod.Replicas = new(p.Replicas.Count)
	}
	if slices.ContainsFunc(p.variants, func(other namespacepolicy.Pod) bool { return other.QoS() != pod.QoS }) {
		pod.QoS = ""
	}
	for _, container := range p.Containers {
		described := p.describeResources(func(pod *namespacepolicy.Pod, role fieldschema.Role, resource string) namespacepolicy.Amount {
			return pod.GetContainerAmount(container, role, resource)
		})
		described.Name, described.Type, described.isSizedByFramework = container.Name, containerTypes[container.Type], container.Sizing != nil
		pod.Containers = append(pod.Containers, described)
	}
	if p.variants[0].HasPodLevel() {
		pod.PodLevel = new(p.describeResources((*namespacepolicy.Pod).PodLevel))
	}
	for _, resource := range p.resources {
		for role, amounts := range map[fieldschema.Role]Amounts{fieldschema.Request: pod.Requests, fieldschema.Limit: pod.Limits} {
			if usage := p.getUsage(role, resource); usage.IsSet && usage.IsKnown {
				amounts[resource] = usage.String()
			}
		}
	}
	return pod
}

func (p defaultedPod) describeResources(getAmount func(*namespacepolicy.Pod, fieldschema.Role, string) namespacepolicy.Amount) Container {
	listAmounts := func(role fieldschema.Role) []Amount {
		amounts := []Amount{}
		for _, resource := range p.resources {
			if amount := p.getCommonAmount(func(pod *namespacepolicy.Pod) namespacepolicy.Amount { return getAmount(pod, role, resource) }); amount.IsSet {
				amounts = append(amounts, describeAmount(amount))
			}
		}
		return amounts
	}
	return Container{Requests: listAmounts(fieldschema.Request), Limits: listAmounts(fieldschema.Limit)}
}

func describeAmount(a namespacepolicy.Amount) Amount {
	described := Amount{Name: a.Resource}
	if a.IsKnown {
		described.Amount = a.String()
	}
	switch v := a.Value; {
	case a.IsSum():
		described.From = "the sum of the containers"
	case v == nil && !a.IsKnown:
		described.From = "depends on the order of the LimitRanges or on the Kubernetes version"
	case v == nil:
		described.From = "the default of LimitRange " + safetext.Quote(a.DefaultFrom.Name)
	case v.Terms != nil && a.Role == fieldschema.Limit:
		described.From = "the request"
	case v.Terms != nil:
		described.From = "the sum of its parts"
		for _, term := range v.Terms {
			described.Terms = append(described.Terms, describeTerm(term))
		}
	case v.State == workload.Default:
		described.From = "default"
	case v.Role == fieldschema.Limit && a.Role == fieldschema.Request:
		described.From = "the limit"
	default:
		described.From = v.Node.Path()
	}
	return described
}

func describeTerm(term workload.Term) Amount {
	var paths []string
	for _, node := range term.From {
		paths = append(paths, node.Path())
	}
	described := Amount{Name: term.Name, From: cmp.Or(strings.Join(paths, ", "), "default")}
	if term.Formula != nil {
		described.From = term.Formula.String() + " (" + described.From + ")"
	}
	if term.Known {
		described.Amount = term.Amount.FormatMebibytes()
	}
	return described
}
