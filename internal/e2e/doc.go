// Package e2e holds the tests that go through whole gateways, as their users do.
//
// A test starts a world: gateway instances over one store, and an upstream for them to call. It
// sets the world up through the admin API, calls tools with the official MCP SDK, and then looks at
// what the caller, the upstream and the records each got.
//
// Without build tags, every gateway runs in this process on the embedded store. The files behind
// the slow tag add what needs built binaries or installed tools: the three Lambda functions under
// AWS's emulator, DynamoDB as served by moto, `toolgate serve`, and the long runs.
package e2e
