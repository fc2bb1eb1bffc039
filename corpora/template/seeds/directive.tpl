{% delimiter [] }
{= text} [= [1, 2][1]] [= a ??] [* c *]