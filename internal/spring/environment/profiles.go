package environment

import (
	"slices"
	"strings"

	"poolcheck/internal/model"
)

const (
	activeKey  = "spring.profiles.active"
	defaultKey = "spring.profiles.default"
	includeKey = "spring.profiles.include"
	groupKey   = "spring.profiles.group"
)

// chooseProfiles settles the profiles from what is loaded without them.
func (l *loader) chooseProfiles() {
	layers := l.layers(l.isActive)
	var included []string
	for i := range layers {
		included = append(included, l.profileNames(layers[i:i+1], includeKey)...)
	}
	groups := l.groups(layers)
	l.env.Profiles = expandGroups(append(included, l.profileNames(layers, activeKey)...), groups)
	if l.accepted = l.env.Profiles; len(l.accepted) > 0 {
		return
	}
	defaults := []string{"default"}
	if slices.ContainsFunc(layers, func(layer *layer) bool { return layer.defines(defaultKey) != nil }) {
		defaults = l.profileNames(layers, defaultKey)
	}
	l.accepted = append([]string{}, expandGroups(defaults, groups)...)
}

// profileNames returns the profiles that key lists, and records those that we cannot know.
func (l *loader) profileNames(layers []*layer, key string) []string {
	items := list(layers, key, l.earlyValue)
	for _, item := range items {
		if !item.Known() && l.files.deployed {
			origin := item.Origin()
			l.env.hide(Hidden{At: origin.Pos, Reason: "the active profiles are unknown: " + origin.Note})
		}
	}
	return texts(items)
}

func (l *loader) groups(layers []*layer) map[string][]string {
	groups := map[string][]string{}
	for _, name := range children(layers, groupKey) {
		groups[name] = l.profileNames(layers, groupKey+"."+name)
	}
	return groups
}

// expandGroups puts each group's members after its name, and keeps the first of repeated names.
func expandGroups(profiles []string, groups map[string][]string) []string {
	var expanded []string
	seen := map[string]bool{}
	var add func(names []string)
	add = func(names []string) {
		for _, name := range names {
			if !seen[name] {
				seen[name], expanded = true, append(expanded, name)
				add(groups[name])
			}
		}
	}
	add(profiles)
	return expanded
}

// includeLateProfiles serves Boot before 2.4, where a profile's own document may include others.
func (l *loader) includeLateProfiles() bool {
	profiles := slices.Clone(l.accepted)
	for _, n := range l.documents() {
		if l.isActive(n) {
			profiles = append(profiles, l.profileNames([]*layer{n.layer}, includeKey)...)
		}
	}
	if profiles = expandGroups(profiles, nil); len(profiles) == len(l.accepted) {
		return false
	}
	l.env.Profiles, l.accepted = append(l.env.Profiles, profiles[len(l.accepted):]...), profiles
	for _, start := range slices.Backward(l.root.children[beforeProfiles]) {
		start.children[beforeProfiles] = append(start.children[afterProfiles], start.children[beforeProfiles]...)
		start.children[afterProfiles], start.done[afterProfiles] = nil, false
	}
	return true
}

// rank orders documents as Boot did before 2.4: by the last profile that they are for.
func (l *loader) rank(n *node) int {
	for i, profile := range slices.Backward(l.accepted) {
		if n.resource.profile == profile || slices.Contains(texts(n.onProfile), profile) {
			return i + 1
		}
	}
	return 0
}

// refuseMisplaced fails a profile that is chosen by a document which itself depends on the profiles.
func (l *loader) refuseMisplaced(n *node) {
	if l.legacy || n.resource.profile == "" && len(n.onProfile) == 0 {
		return
	}
	keys, place := []string{includeKey, activeKey, defaultKey}, "a profile's own file"
	if n.resource.profile == "" {
		keys, place = keys[:1], "a document with "+onProfileKey
	}
	for _, key := range keys {
		if property := n.layer.defines(key); property != nil {
			fault := model.Faultf(property.At(), "%s in %s stops start-up", key, place)
			fault.Key, fault.Help = key, "move it to the plain configuration file, or use "+groupKey
			l.env.fail(fault)
		}
	}
}

// matches reports whether any of the profile expressions holds.
func (l *loader) matches(expressions []model.Text) bool {
	matched := false
	for _, written := range expressions {
		x := expression{tokens: expressionTokens(written.String()), accepted: l.accepted}
		matched = x.evaluate(0, 0) || matched
		if x.malformed || strings.TrimSpace(written.String()) == "" {
			fault := model.Faultf(written.Pos(), "the profile expression is malformed, which stops start-up")
			fault.Key, fault.Help = onProfileKey, "put parentheses around a mix of & and |"
			l.env.fail(fault)
			return false
		}
	}
	return matched
}
