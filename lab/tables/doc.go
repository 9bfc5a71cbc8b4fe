// Package tables checks poolcheck's tables of keys against what the real jars say. It is all tests:
// the plain ones read a recorded listing for each Boot release, and those behind the "lab" tag run Java.
package tables
