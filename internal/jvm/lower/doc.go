// Package lower turns methods into the ops of package flow.
//
// graph.go decides which methods are lowered, and keeps them for the next deployment. lower.go reads a method,
// with branches.go, chances.go, calls.go, lambdas.go and waits.go for the language and advice.go for Spring's proxy.
// library.go hands each call of a library to the file named for it, such as transactions.go, database.go,
// remote.go, executors.go, caps.go or retries.go.
//
// To teach it another remote client, add a row to remoteMethods, and the client's name to remoteWords in package jvm.
package lower
