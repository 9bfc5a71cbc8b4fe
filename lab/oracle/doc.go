// Package oracle compares poolcheck's reading of generated configurations with that of real Spring Boot.
// It is all tests: the plain ones use recorded answers, and those behind the "lab" tag start Boot.
package oracle
