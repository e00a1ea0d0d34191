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

docker:  # so that every node has the same Python and Ray
  image: rayproject/ray:2.61.0-py311
  container_name: ray

max_workers: 8
idle_timeout_minutes: 2

head_node_type: head
available_node_types:
  head:
    resources: {CPU: 0}  # the head drives and stores; the workers search
    node_config:
      InstanceType: m7a.xlarge
  searcher:
    min_workers: 0
    max_workers: 8
    resources: {CPU: 32}
    node_config:
      InstanceType: c7a.8xlarge
      InstanceMarketOptions: {MarketType: spot}

# Make the token first with `ray get-auth-token --generate`, and run `ray up` from the project's root.
file_mounts:
  ~/.ray/auth_token: ~/.ray/auth_token
  ~/mijnlieff: .
rsync_exclude: ["**/.git", "**/.venv", "**/build", "**/runs"]
rsync_filter: []

# The head ships the project's code to the workers, so they need only these packages.
setup_commands:
  - pip install 'cloudpickle>=3.0' 'filelock>=4.7' 'markupsafe>=3.0' 'numba>=0.68,<0.69' 'numpy>=2.0' 'platformdirs>=4.0' 'psutil>=5.9' ray==2.61.0
head_setup_commands:
  - pip install ~/mijnlieff

# Give a second `ray up` the flag --no-restart, or it fails here because Ray is already running.
head_start_ray_commands:
  - ray start --head --port=6379 --disable-usage-stats --autoscaling-config=~/ray_bootstrap_config.yaml

worker_start_ray_commands:
  - RAY_worker_niceness=0 ray start --address=$RAY_HEAD_IP:6379
