import Testing

@testable import ContractBase

struct NameLeaseTests {
  @Test func aLeasedNameIsTheSameAsAnyOtherOfItsSpelling() {
    let lease = NameLease()
    withExtendedLifetime(lease) { #expect(Name("leasedThenKept", under: lease) == Name("leasedThenKept")) }
  }

  @Test func onlyANameThatWasReadOutsideALeaseLasts() {
    for text in ["leasedOnly", "leasedAndKept"] {
      let lease = NameLease()
      _ = Name(text, under: lease)
      if text == "leasedAndKept" { _ = Name(text) }
      withExtendedLifetime(lease) {}
    }
    #expect(Name(known: "leasedOnly") == nil)
    #expect(Name(known: "leasedAndKept")?.description == "leasedAndKept")
  }

  @Test func freeingNamesLeavesThoseBetweenThemToBeFound() {
    let longer = NameLease()
    var shorter: NameLease? = NameLease()
    let names = (0..<20_000).map { Name("between\($0)", under: $0 % 2 == 0 ? longer : shorter) }
    shorter = nil
    #expect(stride(from: 0, to: names.count, by: 2).allSatisfy { Name("between\($0)", under: longer) == names[$0] })
    withExtendedLifetime(longer) {}
  }
}
