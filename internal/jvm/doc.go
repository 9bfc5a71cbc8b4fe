// Package jvm reads Java and Kotlin as a compiler would. A [Program] scans each file once for its [Subject]
// words, and parses it only when something asks for it. A [Scope] says what a name, a type or a value means at
// one place. Values are constants and property placeholders, never the values of properties.
//
// The packages below it each take one further step:
//
//   - settings finds the DataSource beans and other settings that the code makes.
//   - wiring puts the beans together as Spring would in one deployment.
//   - lower turns methods into the few ops, defined in flow, that touch threads or connections.
//   - walk follows threads through those ops and notes what they hold.
package jvm
