# ray up configs/ray-up.yaml
# An example for Ray's cluster launcher, on your own machines. It passes Ray's schema, but has NOT been run.
# Replace the addresses and the user. Every machine needs the same Python, to the patch.
cluster_name: mijnlieff

provider:
  type: local
  head_ip: 10.0.0.1
  worker_ips: [10.0.0.2, 10.0.0.3]

auth:
  ssh_user: ubuntu

max_workers: 2

# Make the token first with `ray get-auth-token --generate`, and run `ray up` from the project's root.
file_mounts:
  ~/.ray/auth_token: ~/.ray/auth_token
  ~/mijnlieff: .
rsync_exclude: ["**/.git", "**/.venv", "**/build", "**/runs"]
rsync_filter: []

setup_commands:
  - python3 -m venv ~/venv
  - ~/venv/bin/pip install "ray[default]==2.61.0" ~/mijnlieff
  - grep -q venv/bin ~/.bashrc || echo 'export PATH=~/venv/bin:$PATH' >> ~/.bashrc

# A second `ray up` fails here, since Ray is running already. On machines that run no other Ray, put `- ray stop` first
# in both lists: it ends every Ray process there.
head_start_ray_commands:
  - RAY_worker_niceness=0 ray start --head --port=6379 --disable-usage-stats --autoscaling-config=~/ray_bootstrap_config.yaml

worker_start_ray_commands:
  - RAY_worker_niceness=0 ray start --address=$RAY_HEAD_IP:6379
