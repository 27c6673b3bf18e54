<?php

namespace App\Http;

use Closure;

const VERSION = '2.0';

interface Handler
{
    public function handle(Request $request): Response;
}

trait Logs
{
    protected function log(string $line): void {}
}

enum Method: string
{
    case Get = 'GET';
    case Post = 'POST';

    public function safe(): bool
    {
        return $this === self::Get;
    }
}

/** @template T of Handler */
#[Service]
final class Router extends Base implements Handler
{
    use Logs;

    public const LIMIT = 100;
    private array $routes = [], $names = [];

    public function __construct(private readonly Container $container) {}

    public static function group(string $prefix, Closure ...$routes): static
    {
        $local = fn($route) => $prefix . $route;
        return new static();
    }
}

if (!function_exists('route')) {
    function route(string $name, array $parameters = []): ?string
    {
        return null;
    }
}
