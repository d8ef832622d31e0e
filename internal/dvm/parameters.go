package dvm

// WhereParametersAre goes with every message that names a parameter. The obvious way to
// set one, a usr.par with that line alone, turns statistics off.
const WhereParametersAre = "copy $dvmdir/par/usr.par to the run's folder and edit the copy; " +
	"it replaces the installed file, so keep its other lines"
