// Package jvm reads what a module's Java and Kotlin code does with threads and connections. Its [Facts]
// hold constants and property placeholders, never the values of properties.
//
// The work has five stages, each with a type of its own:
//
//  1. [Program] scans every file once for its [Subject] words, and parses it only when something asks
//     for it: program.go, words.go, index.go.
//  2. A scope says what a name, a type or a value means at one place, as a compiler would: scope.go,
//     classes.go, variables.go, methods.go, types.go, annotations.go, evaluate.go.
//  3. An analysis puts the program together as Spring would: analysis.go, beans.go, conditions.go,
//     implementations.go, pools.go, async.go, roots.go, routes.go. It works back from the code that
//     findings start from, so that the rest is never read: relevance.go.
//  4. A lowering turns a method (a unit) into the few ops that touch threads or connections: ops.go,
//     lower.go, calls.go, advice.go. library.go hands each library's calls to the file named for it, such as
//     transactions.go, remote.go, executors.go, caps.go or retries.go. recipes.go finds how their objects are built.
//  5. A walker follows threads through the ops and notes what they hold: walk.go, thread.go,
//     connections.go, findings.go.
//
// To teach it another remote client, add a row to remoteMethods and the client's name to remoteWords.
package jvm
