package model

import (
	"fmt"
	"strconv"
	"time"
)

// FormatDuration writes a time as messages show it: "250 ms", "1.5 s", "90 s", "30 min".
func FormatDuration(d time.Duration) string {
	switch {
	case d == Forever:
		return "unlimited"
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d >= 2*time.Hour && d%time.Hour == 0:
		return fmt.Sprintf("%d h", d/time.Hour)
	case d >= 2*time.Minute && d%time.Minute == 0:
		return fmt.Sprintf("%d min", d/time.Minute)
	}
	return strconv.FormatFloat(float64(d.Milliseconds())/1000, 'f', -1, 64) + " s"
}

// Plural writes a count with its noun: "1 instance", "4 instances".
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// Scale returns n units of time, or Forever where that overflows.
func Scale(n float64, unit time.Duration) time.Duration {
	if total := n * float64(unit); total < float64(Forever) {
		return time.Duration(total)
	}
	return Forever
}

// LooksLikeMillis reports whether a number of seconds is whole thousands but no whole hours, as milliseconds are.
func LooksLikeMillis(seconds int64) bool {
	return seconds >= 2000 && seconds%1000 == 0 && seconds%3600 != 0
}
