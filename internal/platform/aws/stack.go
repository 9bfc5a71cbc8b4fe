// Package aws knows what AWS makes of load balancers, ECS, EC2 and RDS resources, whichever
// language declared them.
package aws

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"poolcheck/internal/model"
)

// Stack is the resources of one deployment. A field that refers to another resource holds that
// resource's ID or its name.
type Stack struct {
	LoadBalancers   []LoadBalancer
	Listeners       []Listener
	Rules           []Rule
	TargetGroups    []TargetGroup
	Tasks           []Task
	Services        []Service
	Scalers         []Scaler
	Machines        []Machines
	Attachments     []Attachment
	Instances       []DBInstance
	Clusters        []DBCluster
	ParameterGroups []ParameterGroup
	Proxies         []DBProxy
	ProxyTargets    []ProxyTarget
	Secrets         []Secret
	Records         []Record

	fronts model.Remarks

	model.Remarks
}

// Resource is what every resource has.
type Resource struct {
	ID    string     // from Symbol; it stands for the ARN and for the host name
	Label string     // what its file calls it
	Name  model.Text // what AWS calls it; may be absent
	At    model.Pos
}

// Setting is a value with the key that its language gives it. An absent Value is left to the default.
type Setting struct {
	Key   string
	Value model.Text
}

// Record is a DNS name for another host.
type Record struct{ Name, Target model.Text }

// Registry stands for an account's ECR registry.
const Registry = "ecr.amazonaws.com/"

// Symbol joins the parts of a resource's address into a host name.
func Symbol(parts ...string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' || strings.ContainsRune("._-", r) {
			return r
		}
		return '-'
	}, strings.ToLower(strings.Trim(strings.Join(parts, "."), ".")))
}

// Assume returns text as probable but unproven.
func Assume(text model.Text, why string) model.Text {
	origin := text.Origin()
	if !origin.Known() || origin.Kind == model.Assumed {
		return text
	}
	origin.Kind, origin.Note = model.Assumed, why
	return model.TextAt(text.String(), origin)
}

// AddFront notes a proxy that is not read, which matters only if the stack serves requests.
func (s *Stack) AddFront(product string, at model.Pos) {
	reason := product + " timeouts are not read"
	if !slices.ContainsFunc(s.fronts.Gaps, func(gap model.Gap) bool { return gap.Reason == reason }) {
		s.fronts.Skip(model.AboutDeadline, at, "%s", reason)
	}
}

// Fill adds what the stack runs to a plan.
func (s *Stack) Fill(plan *model.Plan) {
	plan.Add(s.Remarks)
	s.planServices(plan)
	s.planMachines(plan)
	s.planBalancers(plan)
	s.planDatabases(plan)
	for _, record := range s.Records {
		if record.Name.Known() && record.Target.Known() {
			if plan.Aliases == nil {
				plan.Aliases = map[string]string{}
			}
			plan.Aliases[hostOf(record.Name)] = hostOf(record.Target)
		}
	}
	plan.Gaps = slices.Compact(plan.Gaps) // the copies of a block repeat its gaps
	if len(plan.Workloads)+len(plan.Proxies) > 0 {
		plan.Add(s.fronts)
	}
}

func hostOf(name model.Text) string { return strings.ToLower(strings.TrimSuffix(name.String(), ".")) }

func (r Resource) resource() Resource { return r }

// title is the name for reports.
func (r Resource) title() string {
	if r.Name.Known() && r.Name.Len() > 0 {
		return r.Name.String()
	}
	return r.Label
}

// index finds resources by ID or name. A name that several share finds none.
type index[T any] map[string]*T

func indexOf[T interface{ resource() Resource }](items []T) index[T] {
	found := index[T]{}
	for i, item := range items {
		// Two names built from the same unknown prefix are equal; a name that is only a Hole says nothing.
		if name := item.resource().Name.String(); strings.Trim(name, model.Hole) != "" {
			if _, taken := found[name]; taken {
				found[name] = nil
			} else {
				found[name] = &items[i]
			}
		}
	}
	for i, item := range items {
		found[item.resource().ID] = &items[i]
	}
	return found
}

// count reads a whole number, or gives fallback where none is written.
func (s Setting) count(fallback model.Count) model.Count {
	if !s.Value.Present() {
		return fallback
	}
	origin := s.Value.Origin()
	if origin.Key == "" {
		origin.Key = s.Key
	}
	n, err := strconv.ParseFloat(strings.TrimSpace(s.Value.String()), 64)
	switch {
	case !s.Value.Known():
	case err != nil || n < 0 || n >= model.Unlimited || n != math.Trunc(n):
		origin.Kind, origin.Note = model.Unknown, s.Key+" is not a whole number"
	default:
		return model.Count{V: int(n), Origin: origin}
	}
	return model.Count{Origin: origin}
}

// or reads a whole number that system gives a default.
func (s Setting) or(n int, system string, block model.Pos) model.Count {
	return s.count(model.DefaultOf(n, system, s.Key, block))
}
