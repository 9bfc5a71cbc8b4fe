package link

import (
	"cmp"
	"slices"

	"poolcheck/internal/model"
	"poolcheck/internal/platform/aws"
)

// relayFor returns the TCP proxy that a pool's address names, or nil. Of a proxy's several ways to
// databases the most patient one stands for all, since we do not know which the pool takes.
func (s *site) relayFor(from *node, target model.Target) *model.Relay {
	front := only(s.find(target.Address, from, func(n *node) bool { return n.proxy != nil && len(n.proxy.Relays) > 0 }))
	if front == nil {
		return aws.RelayNamed(s.unalias(target.Host), target.Origin.Pos)
	}
	relay := *slices.MaxFunc(front.proxy.Relays, func(a, b *model.Relay) int { return cmp.Compare(a.Idle.V, b.Idle.V) })
	if len(front.proxy.Relays) > 1 {
		relay.Targets = nil
	}
	return &relay
}
