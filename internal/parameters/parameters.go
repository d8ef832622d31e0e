// Package parameters says where DVM's parameters are set, for every message that names one.
package parameters

// Where is needed because the obvious way, a usr.par with that line alone, turns statistics off.
const Where = "copy $dvmdir/par/usr.par to the run's folder and edit the copy; it replaces the installed file, so keep its other lines"
