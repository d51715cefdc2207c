import TestSupport
import Testing

@testable import GraphQLTypes

struct CircuitTests {
  private func describe(_ verdict: Circuit.Verdict) -> String {
    switch verdict {
    case .possible: "possible"
    case .impossible(let cause): cause.map { "against \($0)" } ?? "impossible"
    case .unknown: "unknown"
    }
  }

  @Test(arguments: [
    (["a", "b", "a and b"], "possible"), (["a or b", "not a"], "possible"), (["b", "a", "not a"], "against 1"),
    (["a and b", "not b"], "against 0"), (["a xor b", "a and b"], "impossible"), (["never"], "impossible"),
    (["a", "not a", "b"], "possible"),
  ])
  func aDemandIsJudgedBesideTheEarlierOnesThatHeld(demands: [String], last: String) throws {
    var circuit = Circuit()
    let (a, b) = (circuit.input(), circuit.input())
    let halves = [circuit.both(a, !b), circuit.both(!a, b)]
    let signals = [
      "a": a, "b": b, "not a": !a, "not b": !b, "never": .never, "a and b": circuit.both(a, b),
      "a or b": circuit.any(of: [a, b]), "a xor b": circuit.any(of: halves),
    ]
    circuit.finish()
    var verdicts: [String] = []
    for (id, name) in demands.enumerated() {
      verdicts.append(describe(circuit.demand(try #require(signals[name]), id: id)))
    }
    #expect(verdicts.last == last)
  }

  @Test func constantsAndRepeatsNeedNoGate() {
    var circuit = Circuit()
    let input = circuit.input()
    let signals = [[], [input, .always], [input, .never, input]].map { circuit.any(of: $0) }
    #expect(signals == [.never, .always, input])
  }

  @Test func aSpentCircuitGivesNoVerdict() {
    var circuit = Circuit()
    let input = circuit.input()
    circuit.finish()
    circuit.charge(5_000_001)
    #expect(describe(circuit.demand(input, id: 0)) == "unknown")
  }

  /// The oracle is a truth table: a bit for each of the 32 choices of five inputs.
  @Test(arguments: 1...20)
  func theSearchAgreesWithATruthTable(seed: Int) {
    var random = Seeded(seed)
    var circuit = Circuit()
    var wires = [0xAAAA_AAAA, 0xCCCC_CCCC, 0xF0F0_F0F0, 0xFF00_FF00, 0xFFFF_0000 as UInt32].map {
      (signal: circuit.input(), table: $0)
    }
    func pick() -> (signal: Circuit.Signal, table: UInt32) {
      let wire = random.pick(wires)
      return random.chance(50) ? wire : (!wire.signal, ~wire.table)
    }
    for _ in 0..<25 {
      let (left, right) = (pick(), pick())
      wires.append((circuit.both(left.signal, right.signal), left.table & right.table))
    }
    circuit.finish()
    var remaining = UInt32.max
    for id in 0..<20 {
      let wire = pick()
      let isPossible = remaining & wire.table != 0
      let isAllowed = circuit.allows([wire.signal])
      let verdict = describe(circuit.demand(wire.signal, id: id))
      #expect(isAllowed == isPossible)
      #expect((verdict == "possible") == isPossible)
      if isPossible { remaining &= wire.table }
    }
  }
}
