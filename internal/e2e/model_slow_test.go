//go:build slow

package e2e

import (
	"fmt"
	"testing"
)

func init() {
	for seed := range uint64(3) {
		modelRuns = append(modelRuns, subtest{
			name: fmt.Sprint("embedded, seed ", seed),
			run: func(t *testing.T) {
				runModel(embedded(t), seed+1, 300)
			},
		}, subtest{
			name: fmt.Sprint("approvals, embedded, seed ", seed),
			run: func(t *testing.T) {
				runApprovalModel(embedded(t), seed+1, 600)
			},
		})
	}
	modelRuns = append(modelRuns, subtest{
		name: "DynamoDB",
		run: func(t *testing.T) {
			runModel(onDynamo(t), 4, 40)
		},
	}, subtest{
		name: "approvals, DynamoDB",
		run: func(t *testing.T) {
			runApprovalModel(onDynamo(t), 4, 40)
		},
	})
}
