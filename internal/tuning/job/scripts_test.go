package job

import (
	"strings"
	"testing"

	"github.com/dvmstat/dvmstat/internal/dev/clitest"
)

func TestALineFollowsTheOptionsOfEachJobScript(t *testing.T) {
	for _, want := range []string{
		"#!/bin/sh\n#PBS -N a\n\n#PBS -l b\nX\nrun\n",
		"#SBATCH -n 2\nX\n# a remark\nrun\n",
		"n=2\ncat >job <<EOF\n#!/bin/bash\n#PBS -l n=$n\nX\nrun\nEOF\nqsub <<EOF\n#PBS -N b\nX\nEOF\n",
		"#!/usr/bin/python\njob = f'''#!/bin/sh\n#PBS -N {name}\nX\nrun'''\n",
		"echo '#PBS -N a' >job\necho \"#PBS -l n=$n\" >> job\necho X >> job\necho run >> job\n",
		"#!/bin/tcsh\n#PBS -N a\nrun\n",
		"#!/usr/bin/env python3\n#SBATCH -n 2\nrun()\n",
		"run\n#PBS -N a\n",
	} {
		given := strings.NewReplacer("echo X >> job\n", "", "X\n", "").Replace(want)
		clitest.Equal(t, want, afterJobOptions(given, "X"))
	}
}
