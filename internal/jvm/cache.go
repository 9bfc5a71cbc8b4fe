package jvm

import "sync"

// cache remembers results. Computing one may ask for another. Two goroutines may both compute one, and then get the same.
type cache[K comparable, V any] struct {
	mu    sync.RWMutex
	known map[K]V
}

func (c *cache[K, V]) get(key K, compute func() V) V {
	c.mu.RLock()
	value, found := c.known[key]
	c.mu.RUnlock()
	if found {
		return value
	}
	value = compute()
	c.mu.Lock()
	defer c.mu.Unlock()
	if earlier, found := c.known[key]; found {
		return earlier
	}
	if c.known == nil {
		c.known = map[K]V{}
	}
	c.known[key] = value
	return value
}
