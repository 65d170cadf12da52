apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  template:
    spec:
      nodeSelector:
        node-role.kubernetes.io/edge:
      volumes:
      containers:
      - name: agent
        env:
