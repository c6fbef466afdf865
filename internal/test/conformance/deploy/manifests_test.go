// Package deploy_test reads deploy/ with Docker's and Kubernetes' own code. It
// is a module apart, to keep them out of the server's dependencies.
package deploy_test

import (
	"fmt"
	"os"
	"slices"
	"testing"

	apps "k8s.io/api/apps/v1"
	autoscaling "k8s.io/api/autoscaling/v2"
	core "k8s.io/api/core/v1"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/util/intstr"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const root = "../../../../"

func read(name string) []byte { return must(os.ReadFile(root + "deploy/" + name)) }

// decode refuses an unknown, repeated or mistyped field, as the API server does.
func decode[T runtime.Object](t *testing.T, name string) T {
	t.Helper()
	scheme := runtime.NewScheme()
	groups := runtime.NewSchemeBuilder(apps.AddToScheme, autoscaling.AddToScheme, core.AddToScheme)
	if err := groups.AddToScheme(scheme); err != nil {
		t.Fatal(err)
	}
	decoder := serializer.NewCodecFactory(scheme, serializer.EnableStrict).UniversalDeserializer()
	object, err := runtime.Decode(decoder, read("kubernetes/"+name))
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return object.(T)
}

// address returns the container's named port as an address to listen on.
func address(container core.Container, name intstr.IntOrString) string {
	for _, port := range container.Ports {
		if port.Name == name.String() {
			return fmt.Sprint(":", port.ContainerPort)
		}
	}
	return "no port named " + name.String()
}

func TestManifestsFitTogether(t *testing.T) {
	deployment := decode[*apps.Deployment](t, "deployment.yaml")
	service := decode[*core.Service](t, "service.yaml").Spec
	target := decode[*autoscaling.HorizontalPodAutoscaler](t, "autoscaler.yaml").Spec.ScaleTargetRef
	pod := deployment.Spec.Template
	container := pod.Spec.Containers[0]

	for claim, holds := range map[string]bool{
		"the Deployment selects its pods":         must(meta.LabelSelectorAsSelector(deployment.Spec.Selector)).Matches(labels.Set(pod.Labels)),
		"the Service selects the pods":            len(service.Selector) > 0 && labels.SelectorFromSet(service.Selector).Matches(labels.Set(pod.Labels)),
		"the Service leads to --listen":           slices.Contains(container.Args, "--listen="+address(container, service.Ports[0].TargetPort)),
		"metrics are scraped at --metrics-listen": slices.Contains(container.Args, "--metrics-listen=:"+pod.Annotations["prometheus.io/port"]),
		"the autoscaler scales the Deployment":    target.Kind == deployment.Kind && target.Name == deployment.Name,
		"only the autoscaler sets the replicas":   deployment.Spec.Replicas == nil,
		"CPU is requested, to scale by":           !container.Resources.Requests.Cpu().IsZero(),
	} {
		if !holds {
			t.Errorf("not true: %s", claim)
		}
	}
}
