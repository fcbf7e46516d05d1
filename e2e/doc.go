// Package e2e has the tests that run the command as a user does, and compile and
// run what it writes.
package e2e
