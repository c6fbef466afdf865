package network

import (
	"testing"
	"time"
)

func TestTripsCountsOnlyRequestsThatWaited(t *testing.T) {
	during := func(start, end int64) Exchange { return Exchange{Start: time.Unix(start, 0), End: time.Unix(end, 0)} }
	traffic := Traffic{during(1, 10), during(1, 22), during(2, 9), during(11, 21), during(23, 33)}
	if got := traffic.Trips(); got != 3 {
		t.Errorf("got %d trips, want 3", got)
	}
}
