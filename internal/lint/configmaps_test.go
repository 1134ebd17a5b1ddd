package lint_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/kubequantity/kubequantity/internal/analysistest"
	"github.com/kubequantity/kubequantity/internal/lint"
	"github.com/kubequantity/kubequantity/internal/manifest"
	"github.com/kubequantity/kubequantity/internal/report"
)

const consumerManifest = "---\n{apiVersion: v1, kind: Pod, spec: {containers: [{envFrom: [{configMapRef: {name: env}}], args: [%s]}]}}\n"

func formatConfigMap(data string) string {
	return "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: env}, data: {" + data + "}}\n"
}

func TestCheck_ShowsOnlyTheOptionOfConfigMapsAndArguments(t *testing.T) {
	input := formatConfigMap(`TOKEN: hunter2, JAVA_TOOL_OPTIONS: "-Da=hunter2 -Xmx2Gi -Db=hunter2", GOMEMLIMIT: 1Gi`) +
		fmt.Sprintf(consumerManifest, `redis-server, --requirepass, hunter2, "--maxmemory 1gb --masterauth hunter2"`) +
		"---\n{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, spec: {postgresql: {parameters: {ldap: hunter2, work_mem: 1Gi}}}}\n"
	findings := analysistest.Check(analysistest.NewEngine(t, ""), input)
	encoded, err := json.Marshal(findings)
	if output := fmt.Sprintf("%s %+v", encoded, findings); err != nil || len(findings) != 4 || strings.Contains(output, "hunter2") {
		t.Errorf("got %d findings and the error %v: %s", len(findings), err, output)
	}
}

func TestCheck_ComparesConfigMapsInWindows(t *testing.T) {
	linter := lint.Linter{Engine: analysistest.NewEngine(t, "")}
	// A ConfigMap of this size fills a window.
	filler := "---\n" + `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "large"}, "data": {"a": "-Xmx` + strings.Repeat("a", 6<<20) + "\"}}\n"
	consumer, configMap := fmt.Sprintf(consumerManifest, ""), formatConfigMap("GOMEMLIMIT: 1Gi")
	for name, c := range map[string]struct {
		input                   string
		findingCount, skipCount int
	}{
		"a pair in each window": {consumer + configMap + filler + configMap + consumer, 2, 0},
		"a pair in two windows": {configMap + filler + consumer, 0, 1},
		"an absent ConfigMap":   {strings.Replace(configMap, "env", "other", 1) + consumer, 0, 0},
	} {
		result := linter.CheckBytes(new(manifest.Source), []byte(c.input))
		if len(result.Findings) != c.findingCount || len(result.Skips) != c.skipCount || c.skipCount > 0 && result.Skips[0].Reason != report.SkipConfigMapLimit {
			t.Errorf("%s: got the findings %+v and the skips %+v", name, result.Findings, result.Skips)
		}
	}
}
