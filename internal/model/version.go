package model

import (
	"cmp"
	"fmt"
	"strings"
)

// Version is a release number. The zero Version is unknown and counts as the newest.
type Version struct{ Major, Minor, Patch int }

// ParseVersion reads the leading numbers of "3.5.6", "v1.20.1-p0" or "17-alpine".
func ParseVersion(s string) Version {
	var parts [3]int
	i := 0
	for _, c := range strings.TrimPrefix(s, "v") {
		switch {
		case c >= '0' && c <= '9' && parts[i] < 1e8:
			parts[i] = parts[i]*10 + int(c-'0')
		case c == '.' && i < 2:
			i++
		default:
			return Version{parts[0], parts[1], parts[2]}
		}
	}
	return Version{parts[0], parts[1], parts[2]}
}

// Known reports whether v is a real release number.
func (v Version) Known() bool { return v != Version{} }

// AtLeast reports whether v is major.minor or later.
func (v Version) AtLeast(major, minor int) bool {
	return !v.Before(Version{Major: major, Minor: minor})
}

// Before reports whether v is known and older than w.
func (v Version) Before(w Version) bool {
	return v.Known() && cmp.Or(v.Major-w.Major, v.Minor-w.Minor, v.Patch-w.Patch) < 0
}

func (v Version) String() string { return fmt.Sprintf("%d.%d.%d", v.Major, v.Minor, v.Patch) }
