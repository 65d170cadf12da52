# Without an overlay, a node's network is available once the route controller says so. calico-node would say so
# earlier, and pods would start without routes. The provider sets the API version that the shoot serves.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata: {name: block-calico-network-unavailable}
spec:
  failurePolicy: Fail
  reinvocationPolicy: IfNeeded
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [nodes/status], operations: [UPDATE]}]
  matchConditions:
    - name: calico-writes-conditions
      expression: request.userInfo.username == 'system:serviceaccount:kube-system:calico-node' && has(object.status.conditions)
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: >-
          [JSONPatch{op: 'replace', path: '/status/conditions', value:
            object.status.conditions.filter(it, it.type != 'NetworkUnavailable')
            + oldObject.?status.?conditions.orValue([]).filter(it, it.type == 'NetworkUnavailable')}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata: {name: block-calico-network-unavailable-binding}
spec: {policyName: block-calico-network-unavailable}
