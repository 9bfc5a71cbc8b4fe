package capacity

import (
	"math"
	"time"

	"poolcheck/internal/model"
)

// BusyPercent is the use above which queues grow quickly.
const BusyPercent = 70

// Busy is Little's law: how many things are in use when each of perSecond arrivals keeps one for hold.
func Busy(perSecond float64, hold time.Duration) float64 {
	return perSecond * float64(hold) / float64(time.Second)
}

// Ceiling is the arrivals per second that n things serve when each is kept for hold.
func Ceiling(n int, hold time.Duration) float64 {
	return float64(n) * float64(time.Second) / float64(hold)
}

// Needed rounds a result of Busy up to whole things.
func Needed(busy float64) int { return int(min(math.Ceil(busy-1e-9), model.Unlimited)) }

// Roomy is how many things carry a result of Busy at no more than BusyPercent.
func Roomy(busy float64) int { return Needed(busy * 100 / BusyPercent) }

// BusyConnections is how many connections of one instance the declared load keeps in use.
func BusyConnections(s *model.Service) (float64, bool) { return busyPerInstance(s, s.Load.HoldTime) }

// BusyThreads is how many threads of one instance the declared load keeps in use.
func BusyThreads(s *model.Service) (float64, bool) { return busyPerInstance(s, s.Load.RequestTime) }

func busyPerInstance(s *model.Service, hold model.Duration) (float64, bool) {
	instances := max(1, Instances(s.Instances.Steady))
	return Busy(s.Load.RequestsPerSecond.V/float64(instances), hold.V), s.Load.RequestsPerSecond.Known() && hold.Known()
}

// StartingSize is the customary first guess at how many active connections a server works best with.
func StartingSize(cores, spindles int) int { return cores*2 + spindles }
