require "erb"

# Sends mail.
module Postal
  VERSION = "1.4.0"
  FOOTER = <<~TEXT
    Sent by Postal
  TEXT

  class Mailer < Base
    include Enumerable
    attr_reader :from, :queue

    def initialize(from, retries: 3)
      @from = from
    end

    def self.default
      new("postmaster")
    end

    def deliver!(message, *recipients, &on_sent) # raises
      attempts = 0
      recipients.each { |to| on_sent.call(to) }
    end

    def empty? = queue.empty?

    def from=(address); end

    class << self
      def configure(**options); end
    end

    private def sign(message)
      message
    end

    class Error < StandardError; end
  end

  class Queue::Retry
    def <=>(other)
      0
    end
  end
end

def helper(value)
  value
end
