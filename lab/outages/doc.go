// Package outages reproduces the outages that poolcheck predicts on real Spring Boot, PostgreSQL, PgBouncer
// and nginx, and shows that the repairs end them. It is all tests, behind the "lab" tag: run "lab/run outages".
package outages
