#if canImport(XCTest)
  import Foundation
  import GraphQLContracts
  import XCTest

  extension XCTestCase {
    /// Makes a stub that lives until the test ends, when its errors fail the test.
    /// The parameters are those of `ContractStub.init`.
    public func makeContractStub(
      contracts: [URL] = [], schema: URL? = nil, config: URL? = nil, scenario: String? = nil,
      file: StaticString = #filePath, line: UInt = #line,
      @StubEndpointBuilder endpoints: () throws -> [any StubEndpoint] = { [] }
    ) throws -> ContractStub {
      let stub = try ContractStub(
        contracts: contracts, schema: schema, config: config, scenario: scenario, file: file, line: line,
        endpoints: endpoints)
      addTeardownBlock {
        for finding in stub.findings where finding.severity == .error {
          // XCTFail takes only a literal path, so a finding in another file names its place in the message.
          let isHere = finding.file == "\(file)"
          XCTFail(
            isHere ? finding.testMessage : finding.description, file: file, line: isHere ? UInt(finding.line) : line)
        }
      }
      return stub
    }
  }
#endif
