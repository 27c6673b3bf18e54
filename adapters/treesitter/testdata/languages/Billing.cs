using System;
using System.Collections.Generic;

namespace Shop.Billing
{
    public delegate void Paid<T>(T invoice);

    public enum Terms { Immediate, Net30 = 30 }

    public interface IPriced<out T>
    {
        T Price { get; }
        T Convert(string currency);
    }

    public record Line(string Name, decimal Amount);

    /// <summary>An invoice.</summary>
    [Serializable]
    public sealed class Invoice<T> : IDisposable where T : class
    {
        private const int MaxLines = 100, MaxNotes = 5;
        public event EventHandler Changed;
        public string Customer { get; init; } = "";
        public decimal Total => 0;
        public Line this[int index] => null;

        public Invoice(string customer)
        {
            Customer = customer;
        }

        #region Payment
        public void Pay(decimal amount) => Pay(amount, "EUR");

        public async Task<TResult> Pay<TResult>(decimal amount, string currency) where TResult : new()
        {
            int Local() => 1;
            return new TResult();
        }
        #endregion

        public static Invoice<T> operator +(Invoice<T> a, Line b) => a;

#if DEBUG
        ~Invoice() { }
#endif

        private struct Totals
        {
            public decimal Net;
        }
    }
}
