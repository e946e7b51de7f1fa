package main

// usage is what AWS would count.
type usage struct {
	restRequests, edgeRequests, edgeCalls float64
	messages, socketMinutes               float64
	lambdaCalls, gbSeconds                float64
	readUnits, writeUnits                 float64
}

// listPrices is dollars for a million of each, in us-east-1 on arm64.
var listPrices = usage{
	restRequests: 3.50, edgeRequests: 1.00, edgeCalls: 0.10,
	messages: 1.00, socketMinutes: 0.25,
	lambdaCalls: 0.20, gbSeconds: 13.33,
	readUnits: 0.125, writeUnits: 0.625,
}

const million = 1e6

func (u *usage) counts() []*float64 {
	return []*float64{&u.restRequests, &u.edgeRequests, &u.edgeCalls, &u.messages, &u.socketMinutes, &u.lambdaCalls, &u.gbSeconds, &u.readUnits, &u.writeUnits}
}

func sum(parts ...usage) (total usage) {
	for _, part := range parts {
		for i, count := range part.counts() {
			*total.counts()[i] += *count
		}
	}
	return total
}

func (u usage) times(n float64) usage {
	for _, count := range u.counts() {
		*count *= n
	}
	return u
}

func (u usage) dollars() (total float64) {
	for i, count := range u.counts() {
		total += *count * *listPrices.counts()[i] / million
	}
	return total
}
