// A lossy link between two TUN devices, for kernels without netem: link NEAR FAR DELAY_MS LOSS
// Each packet, either way, is dropped with probability LOSS or else passed on after DELAY_MS.
#include <fcntl.h>
#include <linux/if.h>
#include <linux/if_tun.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

enum { QUEUE = 8192, MTU = 1500 };

static struct {
  double due;
  int to, length;
  char bytes[MTU];
} queue[QUEUE];

static double now_ms(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

static int open_tun(const char *name) {
  struct ifreq request = {.ifr_flags = IFF_TUN | IFF_NO_PI};
  strncpy(request.ifr_name, name, IFNAMSIZ - 1);
  int device = open("/dev/net/tun", O_RDWR | O_NONBLOCK);
  if (device < 0 || ioctl(device, TUNSETIFF, &request) < 0) {
    perror(name);
    exit(1);
  }
  return device;
}

int main(int count, char **arguments) {
  if (count != 5) return fputs("usage: link NEAR FAR DELAY_MS LOSS\n", stderr), 2;
  struct pollfd ends[2] = {{open_tun(arguments[1]), POLLIN, 0}, {open_tun(arguments[2]), POLLIN, 0}};
  double delay = atof(arguments[3]), loss = atof(arguments[4]);
  puts("ready");
  fflush(stdout);
  srand48(1);
  for (unsigned head = 0, tail = 0;;) {
    poll(ends, 2, head == tail ? -1 : 1);
    for (int end = 0; end < 2; end++) {
      for (int length; (length = read(ends[end].fd, queue[tail % QUEUE].bytes, MTU)) > 0;) {
        if (drand48() < loss || tail - head == QUEUE - 1) continue;
        queue[tail % QUEUE].due = now_ms() + delay;
        queue[tail % QUEUE].to = ends[1 - end].fd;
        queue[tail++ % QUEUE].length = length;
      }
    }
    for (; head != tail && queue[head % QUEUE].due <= now_ms(); head++) {
      if (write(queue[head % QUEUE].to, queue[head % QUEUE].bytes, queue[head % QUEUE].length) < 0) continue;
    }
  }
}
