package jvm

import "sync"

// cache remembers results. Two goroutines may both compute one, and computing one may ask for another.
type cache[K comparable, V any] struct {
	mu    sync.Mutex
	known map[K]V
}

func (c *cache[K, V]) get(key K, compute func() V) V {
	c.mu.Lock()
	value, found := c.known[key]
	c.mu.Unlock()
	if found {
		return value
	}
	value = compute()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.known == nil {
		c.known = map[K]V{}
	}
	c.known[key] = value
	return value
}
