# ray up configs/ray-up.yaml
# ray exec configs/ray-up.yaml --tmux 'mijnlieff prove --config ~/mijnlieff/configs/large/5x5-twelve.toml --address auto --workers 256 --out s3://my-bucket/5x5'
# ray down configs/ray-up.yaml
# An example for Ray's cluster launcher on AWS, which needs boto3. It passes Ray's schema, but has NOT been run.
# The role that the launcher makes for the head may use S3, so no keys are needed.
cluster_name: mijnlieff

provider:
  type: aws
  region: us-west-2
  cache_stopped_nodes: false

auth:
  ssh_user: ubuntu

docker:  # The image gives every node the same Python and Ray.
  image: rayproject/ray:2.61.0-py311
  container_name: ray
  run_options: ["--ulimit nofile=65536:65536"]  # Ray holds an open file for every worker.

max_workers: 8
idle_timeout_minutes: 2

# For `latest_dlami` the launcher looks up the region in its own table of AWS's Deep Learning images, which have Docker.
# Ray 2.61 lists an Ubuntu 18.04 there; the id of any newer Ubuntu image with Docker can take its place.
head_node_type: head
available_node_types:
  head:
    resources: {CPU: 0}  # The head drives and stores. The workers search.
    node_config:
      InstanceType: m7a.xlarge
      ImageId: latest_dlami
      BlockDeviceMappings:
        - {DeviceName: /dev/sda1, Ebs: {VolumeSize: 256}}  # GB, as in Ray's defaults: the images are large
  searcher:
    min_workers: 0
    max_workers: 8
    resources: {CPU: 32}
    node_config:
      InstanceType: c7a.8xlarge
      ImageId: latest_dlami
      BlockDeviceMappings:
        - {DeviceName: /dev/sda1, Ebs: {VolumeSize: 256}}
      InstanceMarketOptions: {MarketType: spot}

# Run `ray up` from the project's root. It also copies your Ray token to the nodes, and makes one if you have none.
file_mounts:
  ~/mijnlieff: .
rsync_exclude: ["**/.git", "**/.venv", "**/build", "**/runs"]
rsync_filter: []

# The head ships the project's code to the workers, so they need only these packages.
setup_commands:
  - pip install 'cloudpickle>=3.0' 'filelock>=4.7' 'markupsafe>=3.0' 'numba>=0.68,<0.69' 'numpy>=2.0' 'platformdirs>=4.0' 'psutil>=5.9' ray==2.61.0
head_setup_commands:
  - pip install ~/mijnlieff boto3  # The autoscaler calls AWS through boto3.

# Give a second `ray up` the flag --no-restart, or it fails here because Ray is already running.
head_start_ray_commands:
  - ray start --head --port=6379 --disable-usage-stats --autoscaling-config=~/ray_bootstrap_config.yaml

worker_start_ray_commands:
  - RAY_worker_niceness=0 ray start --address=$RAY_HEAD_IP:6379
