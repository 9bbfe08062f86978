name: holm

x-node: &node
  build: ..
  environment:
    HOLM_DATABASE: postgres://holm:${POSTGRES_PASSWORD:?set it to letters and digits}@postgres/holm
    HOLM_NATS: nats://nats:4222
    HOLM_PUBLIC_URL: ${HOLM_PUBLIC_URL:-http://localhost:7700/}
    # Not the whole subnet: players can arrive from its gateway, and could then forge their address.
    HOLM_TRUSTED_PROXY: 172.28.77.10
    # WebTransport cannot go through nginx.
    HOLM_NO_DATAGRAMS: "true"
  # A node exits if either is missing when it starts.
  depends_on:
    postgres: { condition: service_healthy }
    nats: { condition: service_healthy }
  restart: unless-stopped
  # Draining takes up to 10 s, and saving comes after it.
  stop_grace_period: 30s
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

# Addresses are fixed because nginx would look a name up only once, and miss a node that is made anew.
services:
  node1:
    <<: *node
    command: serve --node-name node1
    networks: { default: { ipv4_address: 172.28.77.11 } }
  node2:
    <<: *node
    command: serve --node-name node2
    networks: { default: { ipv4_address: 172.28.77.12 } }
  node3:
    <<: *node
    command: serve --node-name node3
    networks: { default: { ipv4_address: 172.28.77.13 } }

  nginx:
    image: nginx:stable-alpine
    ports: ["7700:7700"]
    volumes: ["./nginx.conf:/etc/nginx/nginx.conf:ro"]
    networks: { default: { ipv4_address: 172.28.77.10 } }
    restart: unless-stopped
    # The image's own SIGQUIT would wait for every WebSocket to close.
    stop_signal: SIGTERM

  postgres:
    image: postgres:17-alpine
    environment:
      POSTGRES_USER: holm
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to letters and digits}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the server that sets up a new volume answers on the Unix socket and then stops.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=holm]
      interval: 2s
      retries: 30
    restart: unless-stopped

  nats:
    # The plain image has no wget.
    image: nats:2-alpine
    command: --http_port 8222
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]
      interval: 2s
      retries: 30
    restart: unless-stopped

networks:
  default:
    ipam:
      config:
        - subnet: 172.28.77.0/24
          gateway: 172.28.77.1
          # Keeps PostgreSQL and NATS, which start first, off the fixed addresses.
          ip_range: 172.28.77.128/25

volumes:
  postgres:
