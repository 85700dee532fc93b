// Package e2e holds the tests that go through whole gateways: in this process on the embedded store
// or on moto, as the three Lambda binaries under AWS's emulator, and as `toolgate serve`.
package e2e
