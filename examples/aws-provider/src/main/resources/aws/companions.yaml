# What stands beside the controllers in the seed: autoscalers, disruption budgets and monitoring.
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: cloud-controller-manager-vpa}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: cloud-controller-manager}
  updatePolicy: {updateMode: InPlaceOrRecreate}
  resourcePolicy:
    containerPolicies: [{containerName: "*", controlledResources: [memory], controlledValues: RequestsOnly}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: cloud-controller-manager}
spec:
  selector: {matchLabels: {app: kubernetes, role: cloud-controller-manager}}
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: aws-custom-route-controller-vpa}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: aws-custom-route-controller}
  updatePolicy: {updateMode: InPlaceOrRecreate}
  resourcePolicy:
    containerPolicies: [{containerName: "*", controlledResources: [memory], controlledValues: RequestsOnly}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: aws-custom-route-controller}
spec:
  selector: {matchLabels: {app: kubernetes, role: aws-custom-route-controller}}
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: csi-driver-controller-vpa}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: csi-driver-controller}
  updatePolicy: {updateMode: InPlaceOrRecreate}
  resourcePolicy:
    containerPolicies: [{containerName: "*", controlledResources: [memory], controlledValues: RequestsOnly}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: csi-driver-controller}
spec:
  selector: {matchLabels: {app: csi, role: controller}}
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: autoscaling.k8s.io/v1
kind: VerticalPodAutoscaler
metadata: {name: csi-snapshot-controller-vpa}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: csi-snapshot-controller}
  updatePolicy: {updateMode: InPlaceOrRecreate}
  resourcePolicy:
    containerPolicies: [{containerName: "*", controlledResources: [memory], controlledValues: RequestsOnly}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: csi-snapshot-controller}
spec:
  selector: {matchLabels: {app: csi-snapshot-controller, role: controller}}
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: v1
kind: Service
metadata:
  name: cloud-controller-manager
  labels: {app: kubernetes, role: cloud-controller-manager}
  annotations: {networking.resources.gardener.cloud/from-all-scrape-targets-allowed-ports: '[{"port":10258,"protocol":"TCP"}]'}
spec:
  clusterIP: None
  selector: {app: kubernetes, role: cloud-controller-manager}
  ports: [{name: metrics, port: 10258}]
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {name: shoot-cloud-controller-manager, labels: {prometheus: shoot}}
spec:
  selector: {matchLabels: {app: kubernetes, role: cloud-controller-manager}}
  endpoints:
    - port: metrics
      scheme: https
      tlsConfig: {insecureSkipVerify: true} # The controller signs its own certificate.
      authorization: {credentials: {name: shoot-access-prometheus-shoot, key: token}}
      relabelings: [{action: labelmap, regex: "__meta_kubernetes_service_label_(.+)"}]
      metricRelabelings: [{action: keep, sourceLabels: [__name__], regex: "rest_client_requests_total|process_(max|open)_fds"}]
---
apiVersion: v1
kind: Service
metadata:
  name: csi-driver-controller
  labels: {app: csi, role: controller}
  annotations: {networking.resources.gardener.cloud/from-all-scrape-targets-allowed-ports: '[{"port":3301,"protocol":"TCP"}]'}
spec:
  clusterIP: None
  selector: {app: csi, role: controller}
  ports: [{name: metrics, port: 3301}]
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {name: shoot-csi-driver-controller, labels: {prometheus: shoot}}
spec:
  selector: {matchLabels: {app: csi, role: controller}}
  endpoints:
    - port: metrics
      relabelings: [{action: labelmap, regex: "__meta_kubernetes_service_label_(.+)"}]
      metricRelabelings: [{action: keep, sourceLabels: [__name__], regex: "aws_ebs_csi_(api_request|ec2_detach_pending)_.+"}]
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {name: shoot-cloud-controller-manager, labels: {prometheus: shoot}}
spec:
  groups:
    - name: cloud-controller-manager.rules
      rules:
        - alert: CloudControllerManagerDown
          expr: absent(up{job="cloud-controller-manager"} == 1)
          for: 15m
          labels: {service: cloud-controller-manager, severity: critical, type: seed, visibility: all}
          annotations:
            summary: cloud-controller-manager does not run.
            description: New nodes cannot join the shoot, and its Services get no load balancers.
