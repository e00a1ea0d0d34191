# kubectl apply -f configs/kuberay.yaml
# An example for KubeRay 1.6 or later. It follows KubeRay's documentation, but has NOT been run.
# Build the image yourself: rayproject/ray:2.61.0-py311 with this project installed by pip. Make the volume claim too:
# it keeps the run's folder, so that a job can resume on a new head.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: mijnlieff
spec:
  rayVersion: "2.61.0"
  enableInTreeAutoscaling: true  # between minReplicas and maxReplicas
  authOptions:
    mode: token
  headGroupSpec:
    rayStartParams:
      num-cpus: "0"  # the head drives and stores; the workers search
    template:
      spec:
        securityContext:
          fsGroup: 100  # the group of the image's user, so that it can write to the volume
        containers:
          - name: ray-head
            image: registry.example.com/mijnlieff:latest
            resources:
              limits: {cpu: "2", memory: 4Gi}
            volumeMounts:
              - {name: runs, mountPath: /home/ray/runs}
        volumes:
          - name: runs
            persistentVolumeClaim: {claimName: mijnlieff-runs}
  workerGroupSpecs:
    - groupName: searchers
      replicas: 4
      minReplicas: 1
      maxReplicas: 16
      rayStartParams: {}
      template:
        spec:
          containers:
            - name: ray-worker
              image: registry.example.com/mijnlieff:latest
              env:
                - {name: RAY_worker_niceness, value: "0"}
              resources:
                limits: {cpu: "8", memory: 8Gi}
