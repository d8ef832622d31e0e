// Package acceptance tests the product as a whole: the built commands on hostile
// files and on other architectures, installation, the manual and the imports.
package acceptance
